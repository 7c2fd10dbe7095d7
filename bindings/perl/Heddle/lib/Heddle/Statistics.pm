package Heddle::Statistics;

# What lies in each zone, added up over chunks.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'only_options';

sub new ( $class, $zone_count, $bands = 1 ) { return _new( $zone_count, $bands ) }

sub add ( $self, $chunk, $labels, %options ) {
    my ($areas) = only_options( 'add', \%options, 'areas' );
    $areas = ref $areas ? Heddle::PDL::with_nans( $areas, 'float64', 'areas' ) : [$areas] if defined $areas;
    my ($lent) = Heddle::Labels::lend($labels);
    $self->_add( Heddle::Stack::of($chunk)->native('a chunk'), $lent, $areas );
    return $self;
}

sub table ($self) {
    my $table = $self->_table;
    for my $column ( $table->@{qw(means deviations minima maxima)} ) {
        undef $column->[$_] for grep { $table->{counts}[ $_ / $table->{bands} ] == 0 } keys @$column;
    }
    return $table;
}

1;
