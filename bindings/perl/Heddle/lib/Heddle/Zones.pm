package Heddle::Zones;

# Makes a map of labels that a machine can drive.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(code_or_undef is_a);

sub simplify ( $labels, %options ) {
    my $progress = code_or_undef( delete $options{progress}, 'progress' );
    $options{width} //= $labels->dim(0) if is_a( $labels, 'PDL' ) && $labels->ndims == 2;
    my ( $lent, $store ) = Heddle::Labels::lend($labels);
    my $changed = _simplify( $lent, $progress, \%options );
    $store->() if $changed;
    return $changed;
}

1;
