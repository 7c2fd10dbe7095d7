package Heddle::Stack;

# Layers of the same cells. It refers to their arrays, and reads them at each use.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(is_a only_options);
use List::Util 'max';

my @OPTIONS = qw(bands layout nodata mask scale offset);

sub layer ( $values, %options ) {
    only_options( 'a layer', \%options, @OPTIONS );
    my $mask   = delete $options{mask};
    my %fields = ( %options, _shape( { %options{qw(bands layout)} } )->%* );
    $fields{bands} = max( $fields{bands}, 1 );
    return bless { layers => [ { values => $values, mask => $mask, fields => \%fields } ] }, __PACKAGE__;
}

sub stack (@parts) {
    return bless { layers => [ map { of($_)->{layers}->@* } @parts ] }, __PACKAGE__;
}

# A plain array is one band.
sub of ($cells) {
    return is_a( $cells, __PACKAGE__ ) ? $cells : layer($cells);
}

# Gives the layers and the weights as the XS part takes them.
sub native ( $self, $what, $weights = undef ) {
    my @layers
        = map { [ Heddle::Cells::native( $what, $_->@{qw(values mask)}, $_->{fields}->%* ) ] } $self->{layers}->@*;
    return ( \@layers, undef ) if !defined $weights;
    return ( \@layers,
        Heddle::Cells::typed( Heddle::PDL::with_nans( $weights, 'float64', 'weights' ), 'float64', 'weights' ) );
}

sub _emptied ($typed) {
    return defined $typed ? Heddle::Packed->allocate( Heddle::Packed::type_in( $typed->info ), 0 ) : undef;
}

# The same with no cells, so that a call locks no string that its callback has to fill.
sub native_format ( $self, $what, $weights ) {
    my ( $layers, $typed_weights ) = $self->native( $what, $weights );
    return ( [ map { [ _emptied( $_->[0] ), defined $_->[1] ? [] : undef, $_->[2] ] } @$layers ],
        _emptied($typed_weights) );
}

# The array whose kind the labels take, its bands and its layout.
sub first_layer ($self) {
    my $layer = $self->{layers}[0] // { values => [], fields => { bands => 1 } };
    return ( $layer->{values}, $layer->{fields}->@{qw(bands layout)} );
}

1;
