package Heddle::Buffer;

# Typed memory on a device.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'readers';

readers(qw(type count element_size address));

sub upload ( $self, $array ) {
    return $self->_upload( Heddle::PDL::with_nans( $array, $self->type, 'an upload' ) );
}

sub to_packed ($self) {
    my $info = $self->info;
    return $self->download( Heddle::Packed->allocate( Heddle::Packed::type_in($info), $info->{count} ) );
}

sub to_array ($self) {
    return $self->to_packed->to_array;
}

sub download ( $self, $destination ) {
    if ( ref $destination eq 'ARRAY' ) {
        @$destination = $self->to_array->@*;
    }
    else {
        $self->_download($destination);
    }
    return $destination;
}

1;
