package Heddle::Queue;

# Work that runs in order.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(only_options refuse);

sub buffer ( $self, $type, $count ) {
    my ( undef, $number, $size ) = Heddle::Packed::element($type);
    return Heddle::Buffer::_new( $self, $number, $size, $count );
}

sub wrap_memory ( $self, $type, $count, $address ) {
    my ( undef, $number, $size ) = Heddle::Packed::element($type);
    return Heddle::Buffer::_wrap( $self, $number, $size, $count, $address );
}

sub upload ( $self, $array, %options ) {
    my ($type) = only_options( 'upload', \%options, 'type' );
    refuse(q{An upload of a Perl array needs the type of its elements, as in type => 'float32'.})
        if ref $array eq 'ARRAY' && !defined $type;
    my $packed = Heddle::Packed->of( Heddle::PDL::with_nans( $array, $type, 'an upload' ), $type, 'an upload' );
    my $buffer = $self->buffer( $type // Heddle::Packed::type_in( $packed->info ), $packed->count );
    $buffer->upload($packed);
    return $buffer;
}

1;
