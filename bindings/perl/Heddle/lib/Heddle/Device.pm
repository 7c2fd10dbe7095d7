package Heddle::Device;

# A GPU or the CPU, and what is made on one.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(only_options readers);

readers(qw(id name architecture reason memory_bytes max_shared_bytes kind units max_block_threads max_block max_grid));

sub new ( $class, $name = undef, %options ) {
    return _open( $name // 'auto', only_options( 'a device', \%options, 'check' ) );
}

sub is_gpu ($self) { return $self->kind eq 'gpu' }

sub new_queue ( $self, %options ) { return $self->_new_queue( \%options ) }
sub buffer    ( $self, @given )   { return $self->queue->buffer(@given) }
sub upload    ( $self, @given )   { return $self->queue->upload(@given) }

sub compile      ( $self, $source, %options ) { return Heddle::Module->new( $self, $source, 0, \%options ) }
sub compile_file ( $self, $path, %options )   { return Heddle::Module->new( $self, $path,   1, \%options ) }
sub tunable      ( $self, $source, %options ) { return Heddle::Tunable->new( $self, $source, 0, \%options ) }
sub tunable_file ( $self, $path, %options )   { return Heddle::Tunable->new( $self, $path,   1, \%options ) }
sub scenarios    ( $self, %options )          { return Heddle::Scenarios->new( $self, %options ) }

sub groups ( $self, %options ) {
    return $self->_groups( only_options( 'groups', \%options, 'finest' ) );
}

sub split ( $self, %options ) {
    return $self->_split( \%options )->@*;
}

1;
