package Heddle::Kernel;

# A __global__ function. `launch` and `prepare` are in the XS part.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'readers';

readers(qw(name signature path path_reason parameters));

sub device ($self) { return $self->{device} }

sub launch_async ( $self, $shape, @arguments ) {
    $self->prepare( $shape, @arguments );
    return Heddle::Launch->new( $self, $shape, \@arguments, sub (@copies) { $self->_enqueue( $shape, @copies ) } );
}

1;
