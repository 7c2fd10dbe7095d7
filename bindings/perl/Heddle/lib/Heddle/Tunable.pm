package Heddle::Tunable;

# A kernel whose macros, template arguments and block are chosen by a selector.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(is_a refuse);

sub new ( $class, $device, $source, $is_file, $options ) {
    my ( $parameters, $compiling ) = delete $options->@{qw(parameters compile)};
    $parameters = [ map { $_ => $parameters->{$_} } sort keys %$parameters ] if ref $parameters eq 'HASH';
    refuse('Expected parameters => [NAME => [VALUES], ...] for tunable.')
        if ref $parameters ne 'ARRAY' || @$parameters % 2;
    my $self = _new( $device, $source, $is_file, $parameters, $compiling // {}, $options );
    $self->@{qw(device selector)} = ( $device, Heddle::Selector->serving( $options->{selector} ) );
    return $self;
}

sub sample ($self) {
    $self->{sample} //= $self->_sample;
    $self->{sample}{device} = $self->{device};
    return $self->{sample};
}

sub sample_module ($self) {
    my $module = $self->_sample_module;
    $module->{device} = $self->{device};
    return $module;
}

sub set_variable ( $self, $name, $contents ) {
    $contents
        = Heddle::Packed->of( $contents, Heddle::Packed::type_in( $self->sample_module->variable($name)->info ), $name )
        if ref $contents eq 'ARRAY';
    return $self->_set_variable( $name, $contents );
}

# A sample costs a compile, and numbers and buffers need none.
sub _types_for ( $self, $arguments ) {
    return $self->{sample} // ( ( grep { ref && !is_a( $_, 'Heddle::Buffer' ) } @$arguments ) ? $self->sample : undef );
}

sub launch ( $self, $shape, @arguments ) {
    return $self->_launch( $self->_types_for( \@arguments ), $shape, @arguments );
}

sub prepare ( $self, $shape, @arguments ) {
    return $self->_prepare( $self->_types_for( \@arguments ), $shape, @arguments );
}

sub launch_async ( $self, $shape, @arguments ) {
    $self->prepare( $shape, @arguments );
    my $sample = $self->sample;
    return Heddle::Launch->new( $sample, $shape, \@arguments,
        sub (@copies) { $self->_enqueue( $sample, $shape, @copies ) } );
}

1;
