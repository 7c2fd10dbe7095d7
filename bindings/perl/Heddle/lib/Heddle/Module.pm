package Heddle::Module;

# One source, compiled.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'readers';

readers(qw(architecture log from_cache is_checked fingerprint));

sub new ( $class, $device, $source, $is_file, $options ) {
    my $self = _compile( $device, $source, $is_file, $options );
    $self->{device} = $device;
    return $self;
}

sub device ($self) { return $self->{device} }

sub kernel ( $self, $name ) {
    return $self->_adopt( $self->_kernel($name) );
}

sub kernels ($self) {
    return map { $self->_adopt( $self->_kernel_at($_) ) } 0 .. $self->info->{kernel_count} - 1;
}

sub _adopt ( $self, $kernel ) {
    $kernel->{device} = $self->{device};
    return $kernel;
}

1;
