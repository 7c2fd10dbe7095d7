package Heddle::BuiltIns;

# Dot and the reductions.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Cells  qw(present typed);
use Heddle::Common qw(is_a only_options queue_for);
use List::Util 'none';

# A pair with a missing value adds nothing. Both become 0, since the other may be infinite.
sub _without_missing ( $typed, $present ) {
    my $copy = is_a( $typed, 'Heddle::Buffer' ) ? $typed->to_packed : $typed->copy;
    my $size = $copy->element_size;
    while ( $present =~ /\0+/g ) {
        my $length = ( $+[0] - $-[0] ) * $size;
        substr $copy->{string}->$*, $-[0] * $size, $length, "\0" x $length;
    }
    return $copy;
}

# A Perl array takes the type of the other side.
sub _whole_pairs ( $x, $y ) {
    my @typed = map { ref eq 'ARRAY' ? undef : typed( $_, undef, 'dot' ) } $x, $y;
    my $known = $typed[0] // $typed[1];
    my $type  = $known && $known->type eq 'float32' ? 'float32' : 'float64';
    @typed = ( $typed[0] // typed( $x, $type, 'dot' ), $typed[1] // typed( $y, $type, 'dot' ) );
    my @present = grep { length } present( $x, $typed[0] ), present( $y, $typed[1] );
    return @typed if ( none { /\0/ } @present ) || $typed[0]->count != $typed[1]->count;
    return map { _without_missing( $_, $present[0] &. $present[-1] ) } @typed;
}

# A long dot empties the caches, after which each step of Perl costs microseconds. So the usual call takes few.
sub dot ( $x, $y, %options ) {
    my ( $place, $placement ) = delete @options{qw(on placement)};
    only_options( 'dot', \%options, qw(on placement) ) if %options;
    ( $x, $y ) = _whole_pairs( $x, $y ) if grep { ref ne 'Heddle::Packed' && ( ref ne 'PDL' || $_->badflag ) } $x, $y;
    return _dot( queue_for($place), $x, $y, $placement );
}

sub reduce ( $name, $values, %options ) {
    my ( $nodata, $mask, $place, $placement ) = only_options( $name, \%options, qw(nodata mask on placement) );
    my @cells = Heddle::Cells::native( $name, $values, $mask, nodata => $nodata );
    return _reduce( queue_for($place), $name, @cells, $placement );
}

1;
