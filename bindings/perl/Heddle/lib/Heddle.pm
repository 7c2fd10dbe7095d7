package Heddle;

use v5.28;
use warnings;
use experimental 'signatures';
use warnings::register;

our $VERSION = 'HEDDLE_VERSION';    # Filled in when the distribution is laid out.

use Exporter 'import';
use Heddle::Buffer;
use Heddle::BuiltIns;
use Heddle::Choose;
use Heddle::Clusters;
use Heddle::Common qw(from_json refuse);
use Heddle::Device;
use Heddle::Feed;
use Heddle::KMeans;
use Heddle::Kernel;
use Heddle::Labels;
use Heddle::Launch;
use Heddle::Module;
use Heddle::Native;
use Heddle::PDL;
use Heddle::Packed;
use Heddle::Partition;
use Heddle::Plan;
use Heddle::Queue;
use Heddle::Scenarios;
use Heddle::Selector;
use Heddle::Stack;
use Heddle::Statistics;
use Heddle::Trace;
use Heddle::Tunable;
use Heddle::Zones;

our @EXPORT_OK = qw(choose convert cores_per_unit count dot gpu_count has_gpu kmeans kmeans_chunks layer max
    merge_summaries min null_pointer packed run_pass simplify size_class stack sum);

Heddle::Native::load($VERSION);

sub has_gpu (@) { return gpu_count() > 0 }

sub device ( $class, @given ) { return Heddle::Device->new(@given) }

sub devices ($class) {
    return map { Heddle::Device->new($_) } ( map { "gpu:$_" } 0 .. gpu_count() - 1 ), 'cpu';
}

sub diagnose     ($class)                      { return from_json( _diagnose() ) }
sub nvrtc_wheels ( $class, $cuda_version = 0 ) { return from_json( _nvrtc_wheels($cuda_version) ) }

sub _device_for ($options) {
    my $device = delete $options->{on};
    return $device if ref $device || !defined $device && defined $options->{architecture};
    return Heddle::Device->new( $device, check => $options->{check} );
}

sub compile ( $class, $source, %options ) {
    return Heddle::Module->new( _device_for( \%options ), $source, 0, \%options );
}

sub compile_file ( $class, $path, %options ) {
    return Heddle::Module->new( _device_for( \%options ), $path, 1, \%options );
}

sub compile_host_code ( $class, $source, $object, %options ) {
    return from_json( _compile_host_code( $source, $object, \%options ) );
}

sub null_pointer () { return bless {}, 'Heddle::Null' }

# With no signature, which would copy the string.
sub packed {    ## no critic (RequireArgUnpacking)
    refuse('Expected a type and a string for packed, or a type and a reference to an array.') if @_ != 2;
    return Heddle::Packed->of( $_[1], $_[0], 'packed' )                                       if ref $_[1] eq 'ARRAY';
    return Heddle::Packed->new( $_[0], ref $_[1] eq 'SCALAR' ? $_[1] : \$_[1] );
}

sub convert ( $source, $type ) {
    my $from = Heddle::Packed->of( Heddle::PDL::with_nans( $source, $type, 'convert' ), $type, 'convert' );
    my $to   = Heddle::Packed->allocate( $type, $from->count );
    $from->copy_to($to);
    return $to;
}

sub sum   ( $values, %options ) { return Heddle::BuiltIns::reduce( sum   => $values, %options ) }
sub min   ( $values, %options ) { return Heddle::BuiltIns::reduce( min   => $values, %options ) }
sub max   ( $values, %options ) { return Heddle::BuiltIns::reduce( max   => $values, %options ) }
sub count ( $values, %options ) { return Heddle::BuiltIns::reduce( count => $values, %options ) }

*dot             = \&Heddle::BuiltIns::dot;
*kmeans          = \&Heddle::KMeans::kmeans;
*kmeans_chunks   = \&Heddle::KMeans::kmeans_chunks;
*run_pass        = \&Heddle::KMeans::run_pass;
*merge_summaries = \&Heddle::KMeans::merge_summaries;
*layer           = \&Heddle::Stack::layer;
*stack           = \&Heddle::Stack::stack;
*simplify        = \&Heddle::Zones::simplify;
*choose          = \&Heddle::Choose::choose;

1;
