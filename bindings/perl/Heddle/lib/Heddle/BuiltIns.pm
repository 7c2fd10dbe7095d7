package Heddle::BuiltIns;

# Dot, the reductions and k-means, with Perl's and PDL's missing values as no-data.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(code_or_undef is_a only_options queue_for refuse);
use List::Util 'none';

my $NAN = 0 + 'NaN';

sub _typed ( $array, $list_type, $what ) {
    return is_a( $array, 'Heddle::Buffer' ) ? $array : Heddle::Packed->of( $array, $list_type, $what );
}

sub _has_bad ($array) {
    return is_a( $array, 'PDL' ) && $array->badflag;
}

# As a string of bytes, each 1 for a cell that has a value. Empty if none can be missing.
sub _present ( $array, $typed ) {
    return $array->isgood->byte->get_dataref->$* if _has_bad($array);
    return ref $array eq 'ARRAY' && $typed->{undefined} ? pack 'C*', map { defined() ? 1 : 0 } @$array : q{};
}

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
    my @typed = map { ref eq 'ARRAY' ? undef : _typed( $_, undef, 'dot' ) } $x, $y;
    my $known = $typed[0] // $typed[1];
    my $type  = $known && $known->type eq 'float32' ? 'float32' : 'float64';
    @typed = ( $typed[0] // _typed( $x, $type, 'dot' ), $typed[1] // _typed( $y, $type, 'dot' ) );
    my @present = grep { length } _present( $x, $typed[0] ), _present( $y, $typed[1] );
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

# Any number but 0 lets its cell count.
sub _as_bytes ($mask) {
    return [ map { $_ > 0 || $_ < 0 ? 1 : 0 } Heddle::Packed->of( $mask, 'float64', 'mask' )->to_array->@* ]
        if ref $mask eq 'ARRAY';
    return $mask                  if !is_a( $mask, 'PDL' );
    $mask = $mask->setbadtoval(0) if $mask->badflag;
    return $mask->type->ioname eq 'byte' ? $mask : ( $mask != 0 )->byte;
}

# Gives the values, the mask and the no-data value as the library takes them.
sub _cells ( $what, $values, $mask, $nodata ) {
    my $typed = _typed( $values, 'float64', $what );
    $nodata //= $NAN if ref $values eq 'ARRAY' && $typed->{undefined};
    $mask = _as_bytes($mask);
    if ( _has_bad($values) && !defined $nodata ) {
        $nodata = Heddle::PDL::bad_value($values);
    }
    elsif ( _has_bad($values) ) {
        my $present = _present( $values, $typed );
        if ( defined $mask ) {
            my $given
                = is_a( $mask, 'Heddle::Buffer' ) ? $mask->to_packed : Heddle::Packed->of( $mask, 'uint8', 'mask' );
            return ( $typed, $given, { nodata => $nodata } )
                if $given->element_size != 1 || $given->count != $typed->count;
            $present &.= $given->string =~ tr/\0/\1/cr;
        }
        $mask = Heddle::Packed->new( uint8 => \$present );
    }
    return ( $typed, $mask, { nodata => $nodata } );
}

sub reduce ( $name, $values, %options ) {
    my ( $nodata, $mask, $place, $placement ) = only_options( $name, \%options, qw(nodata mask on placement) );
    return _reduce( queue_for($place), $name, _cells( $name, $values, $mask, $nodata ), $placement );
}

sub kmeans ( $values, %options ) {
    my ( $nodata, $mask, $place, $labels, $progress ) = delete @options{qw(nodata mask on labels progress)};
    refuse('kmeans needs the number of clusters, as in k => 5.') if !defined $options{k};
    my @cells = _cells( 'kmeans', $values, $mask, $nodata );
    my $room  = ref $labels && ref $labels ne 'ARRAY' ? $labels : undef;
    if ( !defined $room && ( $labels // 1 ) ) {
        $room
            = is_a( $values, 'PDL' )
            ? Heddle::PDL::new_labels($values)
            : Heddle::Packed->allocate( 'uint8', $cells[0]->count );
    }
    my $zones = _kmeans( queue_for($place), @cells, $room, code_or_undef( $progress, 'progress' ), \%options );
    $zones->@{qw(labels labels_are_listed)}
        = ( $room, ( ref $labels || ref $values ) eq 'ARRAY' );
    Heddle::PDL::mark_unlabelled($room) if is_a( $room, 'PDL' );
    bless $zones, 'Heddle::Clusters';
    @$labels = $zones->labels->@* if ref $labels eq 'ARRAY';
    return $zones;
}

1;
