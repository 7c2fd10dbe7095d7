package Inline::CUDA::Extension;

# Host code as a shared library with XS glue, and the cache of those libraries.

use v5.28;
use warnings;
use experimental 'signatures';

use Config;
use Digest::MD5 'md5_hex';
use DynaLoader ();
use Heddle::Error;
use Inline::CUDA::Command qw(read_file write_file);
use Inline::CUDA::Cpu;
use Inline::CUDA::Nvcc;
use List::Util 'uniq';
use Time::HiRes ();

sub new ( $class, $inline, $source, $route ) {
    my $builder = ( $route eq 'nvcc' ? 'Inline::CUDA::Nvcc' : 'Inline::CUDA::Cpu' )->new( $inline, $source );
    my $self    = bless { inline => $inline, source => $source, builder => $builder }, $class;
    my @inputs  = (
        $route,
        Inline::CUDA->VERSION,
        Heddle->VERSION,
        @Config{qw(version archname)},
        $source->{text},
        $inline->{API}{pkg},
        $source->{file},
        $source->folders,
        { $inline->{options}->%*, is_noisy => 0 },
        $inline->{STRUCT},
        $inline->{ILSM}->@{qw(AUTO_INCLUDE AUTOWRAP XSMODE XS MAKEFILE)},
        $inline->{CONFIG}->@{qw(PROTOTYPE PROTOTYPES USING)},
        @ENV{qw(CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH)},
        $builder->identity,
    );
    my $key = _digest( \@inputs );
    $self->{folder} = "$inline->{API}{install_lib}/auto/Inline/CUDA/$key";
    return $self;
}

sub _digest ($value) {
    return md5_hex( 'list', map { _digest($_) } @$value )                if ref $value eq 'ARRAY';
    return _digest( [ map { ( $_, $value->{$_} ) } sort keys %$value ] ) if ref $value eq 'HASH';
    utf8::encode( my $bytes = $value // q{} );
    return md5_hex($bytes);
}

sub _fingerprint (@files) {
    return md5_hex( map { join q{ }, ( Time::HiRes::stat($_) )[ 7, 9 ], q{;} } @files );
}

# Gives the names of the subs, or undef if the source has nothing to bind.
sub load ($self) {
    my $inline = $self->{inline};
    my $built  = ( $inline->{CONFIG}{FORCE_BUILD} ? undef : $self->_cached ) // $self->_build // return;
    $self->{builder}->before_loading;
    my $library = DynaLoader::dl_load_file( $built->{library}, $inline->{CONFIG}{GLOBAL_LOAD} ? 1 : 0 );
    my $boot    = $library && DynaLoader::dl_find_symbol( $library, 'boot_' . $built->{module} =~ s/\W/_/gr );
    Heddle::Error::fail( compile => 'The compiled CUDA code cannot be loaded: ' . DynaLoader::dl_error() ) if !$boot;
    no warnings 'redefine';    ## no critic (ProhibitNoWarnings)
    DynaLoader::dl_install_xsub( "$built->{module}::bootstrap", $boot, $built->{library} )->( $built->{module} );
    return $built->{subs};
}

# A library is named after the files that it was built from. So a process that sees one change loads a new library.
sub _library_for ( $self, @files ) {
    return "$self->{folder}/${\ _fingerprint(@files) }.$Config{dlext}";
}

sub _cached ($self) {
    my ( $module, $subs, @files ) = split /\0/, read_file("$self->{folder}/inputs") // return;
    my $library = $self->_library_for(@files);
    return -f $library ? { library => $library, module => $module, subs => [ split q{ }, $subs ] } : undef;
}

sub _build ($self) {
    require File::Path;
    require File::Temp;
    require Inline::CUDA::Glue;
    my $inline = $self->{inline};
    my $start  = Time::HiRes::time();
    my $work   = File::Temp->newdir( 'inline-cuda-XXXXXXXX', TMPDIR => 1 );
    my $glue   = Inline::CUDA::Glue::generate( $inline, $self->{source}, $self->{builder}->heading, "$work" ) // return;
    $self->_keep_sources("$work") if !$inline->{API}{cleanup};
    my @headers = grep { !/\A\Q$work\E/ } $self->{builder}->build("$work");
    my @files   = uniq @headers, $self->{builder}->other_inputs(@headers), $glue->{typemaps}->@*;

    # A file that changed during the build may not be the one that was compiled, so no later run may find this library.
    my $library = $self->_library_for(@files);
    my $end     = Time::HiRes::time();
    $library .= ".$start" if grep { $_ > $start && $_ <= $end } map { ( Time::HiRes::stat($_) )[9] // 0 } @files;
    File::Path::make_path( $self->{folder} );
    write_file( $library, read_file("$work/library") );
    write_file( "$self->{folder}/inputs", join "\0", $inline->{API}{module}, "@{ $glue->{subs} }", @files );
    printf {*STDERR} "Total Build Time: %5.4f secs\n", Time::HiRes::time() - $start if $inline->{CONFIG}{BUILD_TIMERS};
    return { library => $library, module => $inline->{API}{module}, subs => $glue->{subs} };
}

sub _keep_sources ( $self, $work ) {
    my $folder = $self->{inline}{API}{build_dir};
    File::Path::make_path($folder);
    write_file( "$folder/$_", read_file("$work/$_") ) for qw(glue.xs glue.cu INLINE.h);
    return;
}

1;
