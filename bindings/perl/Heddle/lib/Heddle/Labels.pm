package Heddle::Labels;

# Labels in the kind of array that their cells came in, and the way back to the library's.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'is_a';
use Scalar::Util 'looks_like_number';

my %NO_DATA = ( uint8 => 255, int32 => -1 );

# `$wanted` is the option `labels`. Gives an object whose `room` a call is to write.
sub new ( $class, $wanted, $clusters, $stack ) {
    my ( $values, $bands, $layout ) = $stack->first_layer;
    my $self = bless { is_listed => ( ref $wanted || ref $values ) eq 'ARRAY' }, $class;
    $self->{list} = $wanted if ref $wanted eq 'ARRAY';
    $self->{room} = $wanted if ref $wanted && ref $wanted ne 'ARRAY';
    return $self if defined $self->{room} || !( $wanted // 1 );
    my $type = looks_like_number($clusters) && $clusters > $NO_DATA{uint8} ? 'int32' : 'uint8';
    $self->{room}
        = is_a( $values, 'PDL' )
        ? Heddle::PDL::new_labels( $type, $values, $bands, $layout )
        : Heddle::Packed->allocate( $type, int( ( ref $values eq 'ARRAY' ? @$values : $values->count ) / $bands ) );
    return $self;
}

sub room ($self) { return $self->{room} }

# Call it once the room has been written.
sub finish ($self) {
    Heddle::PDL::mark_unlabelled( $self->{room} ) if is_a( $self->{room}, 'PDL' );
    $self->{list}->@* = $self->result->@*         if $self->{list};
    return $self;
}

sub _listed ($packed) {
    my $none = $NO_DATA{ $packed->type };
    return [ map { $_ == $none ? undef : $_ } unpack $packed->type eq 'uint8' ? 'C*' : 'l*', $packed->string ];
}

# A list of millions takes longer to make than the clusters do, so it is made when it is asked for.
sub result ($self) {
    $self->{room} = _listed( $self->{room} ) if delete $self->{is_listed} && defined $self->{room};
    return $self->{room};
}

# Gives labels as the library takes them, and code that stores what it has changed in them.
sub lend ($labels) {
    return Heddle::PDL::lend_labels($labels) if is_a( $labels, 'PDL' );
    return ( $labels, sub { } )              if ref $labels ne 'ARRAY';
    my $packed = Heddle::Packed->of( [ map { $_ // $NO_DATA{int32} } @$labels ], 'int32', 'labels' );
    return ( $packed, sub { @$labels = _listed($packed)->@* } );
}

1;
