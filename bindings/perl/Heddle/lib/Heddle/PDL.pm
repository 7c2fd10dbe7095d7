package Heddle::PDL;

# Ndarrays, through PDL's methods alone, so that Heddle builds and runs without it.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(is_a refuse);

my %TYPES = (
    sbyte     => 'int8',
    byte      => 'uint8',
    short     => 'int16',
    ushort    => 'uint16',
    long      => 'int32',
    ulong     => 'uint32',
    indx      => 'int64',
    longlong  => 'int64',
    ulonglong => 'uint64',
    float     => 'float32',
    double    => 'float64',
);

sub _is_copied ($ndarray) {
    return $ndarray->trans_parent || $ndarray->donttouch;
}

sub _empty_like ($ndarray) {
    my $name = $ndarray->type->ioname;
    my $type = $TYPES{$name} // refuse("Heddle has no type for an ndarray of $name. Convert it, as with ->double.");
    return Heddle::Packed->new( $type, \( my $none = q{} ) );
}

# PDL lends neither the memory of a view, such as a slice, nor that of a mapped file. Those are copied.
sub as_packed ($ndarray) {
    state @empty_by_type;
    my $empty = $empty_by_type[ $ndarray->get_datatype ] //= _empty_like($ndarray);
    return $empty if $ndarray->nelem == 0;
    my $holder = _is_copied($ndarray) ? $ndarray->copy : $ndarray;
    return bless { %$empty, string => $holder->get_dataref, ndarray => $ndarray, holder => $holder }, ref $empty;
}

# For a result of as_packed whose string has been written. PDL tells related ndarrays only of an assignment.
sub take_result ($packed) {
    my ( $ndarray, $holder ) = $packed->@{qw(ndarray holder)};
    $holder->upd_data;
    if ( _is_copied($ndarray) ) {
        $ndarray .= $holder;
    }
    elsif ( $ndarray->trans_children ) {
        my $first = $ndarray->flat->slice('0');
        $first .= $first;
    }
    return;
}

# Not by sclr, which leaks in PDL 2.081. A bad value is the string "BAD".
sub as_number ($ndarray) {
    return $ndarray->nelem == 1 ? ( $ndarray->list )[0] : undef;
}

sub bad_value ($ndarray) {
    my $value = $ndarray->badvalue;
    return $value if !ref $value;
    $value->badflag(0);
    return as_number($value);
}

# Outside its ndarray, a bad value would pass for a number. `$type` is the one that it is to have, if that is known.
sub with_nans ( $array, $type, $what ) {
    return $array if !is_a( $array, 'PDL' ) || !$array->badflag || !as_number( $array->nbad );
    my $name = ( Heddle::Packed::element( $type // as_packed($array)->type ) )[0];
    refuse("The ndarray for $what has bad values, which $name cannot hold. Give them a number with setbadtoval.")
        if $name !~ /float/;
    my $copy = $array->type->integer ? $array->convert( $name eq 'float32' ? PDL::float() : PDL::double() ) : $array;
    return $copy->setbadtonan;
}

# As a string of bytes, each 1 for a cell that has no bad value in any band.
sub good_cells ( $ndarray, $bands = 1, $layout = undef ) {
    my $good  = $ndarray->isgood->byte;
    my $cells = $good->nelem / $bands;
    if ( $bands > 1 && $cells && $cells == int $cells ) {
        $good = $layout eq 'planar' ? $good->reshape( $cells, $bands )->transpose : $good->reshape( $bands, $cells );
        $good = $good->andover->byte;
    }
    return as_packed($good)->string;
}

sub _no_label ($labels) {
    return $labels->type->ioname eq 'byte' ? 255 : -1;
}

sub mark_unlabelled ($labels) {
    $labels->badflag(1);
    $labels->badvalue( _no_label($labels) );
    return;
}

# They have the shape of the values, less the dimension of the bands if one is.
sub new_labels ( $type, $values, $bands, $layout ) {
    my @shape = $values->dims;
    if ( $bands > 1 ) {
        my $dropped = splice @shape, $layout eq 'planar' ? -1 : 0, 1;
        @shape = int $values->nelem / $bands if ( $dropped // 0 ) != $bands;
    }
    return PDL->new_from_specification( $type eq 'uint8' ? PDL::byte() : PDL::long(), @shape );
}

# As Heddle::Labels::lend. They are copied if their bad value would not reach the library as its no-data.
sub lend_labels ($labels) {
    my $none = _no_label($labels);
    return ( $labels, sub { } ) if !$labels->badflag || !_is_copied($labels) && bad_value($labels) == $none;
    my $copy = $labels->setbadtoval($none);
    return ( $copy, sub { $labels .= $copy->setvaltobad($none) } );
}

1;
