package Heddle::Common;

# What the modules of the binding share.

use v5.28;
use warnings;
use experimental 'signatures';

use Exporter 'import';
use Heddle::Error 'refuse';
use Scalar::Util qw(blessed reftype);

our @EXPORT_OK = qw(code_or_undef from_json is_a only_options queue_for readers refuse);

sub is_a ( $value, $package ) {
    return blessed($value) && $value->isa($package);
}

# Gives the calling package a method for each of these keys of its `info`.
sub readers (@names) {
    my $package = caller;
    for my $name (@names) {
        no strict 'refs';    ## no critic (ProhibitNoStrict)
        *{"${package}::$name"} = sub ($self) { return $self->info->{$name} };
    }
    return;
}

# For the options that no table of the XS part lists. Gives their values.
sub only_options ( $what, $options, @names ) {
    my %unknown = %$options;
    my @values  = delete @unknown{@names};
    refuse( qq{"$_" is no option of $what. Those include: } . join( q{, }, @names ) . q{.} ) for sort keys %unknown;
    return @values;
}

sub code_or_undef ( $value, $what ) {
    refuse(qq{Expected a reference to code for $what, but received "$value".})
        if defined $value && ( reftype($value) // q{} ) ne 'CODE';
    return $value;
}

sub from_json ($text) {
    require JSON::PP;
    return JSON::PP::decode_json($text);
}

# Of a queue, a device or a device's name. undef leaves the choice to the library.
sub queue_for ($place) {
    return $place->{queue} //= $place->queue if ref $place eq 'Heddle::Device';
    $place = Heddle::Device->new($place)     if defined $place && !ref $place && $place ne 'auto';
    return is_a( $place, 'Heddle::Device' ) ? $place->queue : ref $place ? $place : undef;
}

1;
