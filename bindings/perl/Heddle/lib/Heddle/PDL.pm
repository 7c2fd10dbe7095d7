package Heddle::PDL;

# Ndarrays, through PDL's methods alone, so that Heddle builds and runs without it.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'refuse';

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

sub _empty_like ($ndarray) {
    my $name = $ndarray->type->ioname;
    my $type = $TYPES{$name} // refuse("Heddle has no type for an ndarray of $name. Convert it, as with ->double.");
    return Heddle::Packed->new( $type, \( my $none = q{} ) );
}

# A view, such as a slice, has no memory of its own that its parent follows, so it is copied.
sub as_packed ($ndarray) {
    state @empty_by_type;
    my $empty = $empty_by_type[ $ndarray->get_datatype ] //= _empty_like($ndarray);
    return $empty if $ndarray->nelem == 0;
    my $holder = $ndarray->trans_parent ? $ndarray->copy : $ndarray;
    return bless { %$empty, string => $holder->get_dataref, ndarray => $ndarray, holder => $holder }, ref $empty;
}

# For a result of as_packed whose string has been written. PDL tells related ndarrays only of an assignment.
sub take_result ($packed) {
    my ( $ndarray, $holder ) = $packed->@{qw(ndarray holder)};
    $holder->upd_data;
    if ( $ndarray->trans_parent ) {
        $ndarray .= $holder;
    }
    elsif ( $ndarray->trans_children ) {
        my $first = $ndarray->flat->slice('0');
        $first .= $first;
    }
    return;
}

# undef unless it has one element, which is not bad.
sub as_number ($ndarray) {
    return $ndarray->nelem == 1 && $ndarray->isgood->sclr ? $ndarray->sclr : undef;
}

sub bad_value ($ndarray) {
    my $value = $ndarray->badvalue;
    return $value if !ref $value;
    $value->badflag(0);
    return $value->sclr;
}

# Of bytes, with 255 as the bad value.
sub new_labels ($cells) {
    my $labels = PDL->new_from_specification( PDL::byte(), $cells->dims );
    $labels->badflag(1);
    $labels->badvalue(255);
    return $labels;
}

1;
