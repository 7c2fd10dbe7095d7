package Heddle::Cells;

# The values of a built-in, with Perl's and PDL's missing values as no-data.

use v5.28;
use warnings;
use experimental 'signatures';

use Exporter 'import';
use Heddle::Common 'is_a';

our @EXPORT_OK = qw(present typed);

my $NAN = 0 + 'NaN';

sub typed ( $array, $list_type, $what ) {
    return is_a( $array, 'Heddle::Buffer' ) ? $array : Heddle::Packed->of( $array, $list_type, $what );
}

sub _has_bad ($array) {
    return is_a( $array, 'PDL' ) && $array->badflag;
}

# As a string of bytes, each 1 for a cell that has a value. Empty if none can be missing.
sub present ( $array, $typed ) {
    return Heddle::PDL::good_cells($array) if _has_bad($array);
    return ref $array eq 'ARRAY' && $typed->{undefined} ? pack 'C*', map { defined() ? 1 : 0 } @$array : q{};
}

# Any number but 0 lets its cell count.
sub _as_bytes ($mask) {
    return [ map { $_ > 0 || $_ < 0 ? 1 : 0 } Heddle::Packed->of( $mask, 'float64', 'mask' )->to_array->@* ]
        if ref $mask eq 'ARRAY';
    return $mask                  if !is_a( $mask, 'PDL' );
    $mask = $mask->setbadtoval(0) if $mask->badflag;
    return $mask->type->ioname eq 'byte' ? $mask : ( $mask != 0 )->byte;
}

# A mask that does not fit is left for the library to refuse.
sub _narrowed ( $mask, $present ) {
    if ( defined $mask ) {
        my $given = is_a( $mask, 'Heddle::Buffer' ) ? $mask->to_packed : Heddle::Packed->of( $mask, 'uint8', 'mask' );
        return $given if $given->element_size != 1 || $given->count != length $present;
        $present &.= $given->string =~ tr/\0/\1/cr;
    }
    return Heddle::Packed->new( uint8 => \$present );
}

# Gives the values, the mask and the other fields of cells or of a layer, as the library takes them.
sub native ( $what, $values, $mask, %fields ) {
    my $typed = typed( $values, 'float64', $what );
    $fields{nodata} //= $NAN if ref $values eq 'ARRAY' && $typed->{undefined};
    $mask = _as_bytes($mask);
    if ( _has_bad($values) && defined $fields{nodata} ) {
        $mask = _narrowed( $mask, Heddle::PDL::good_cells( $values, $fields{bands} || 1, $fields{layout} ) );
    }
    elsif ( _has_bad($values) ) {
        $fields{nodata} = Heddle::PDL::bad_value($values);
    }
    return ( $typed, $mask, \%fields );
}

1;
