package Heddle::Clusters;

# What k-means found.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'readers';

readers(qw(centres counts minima maxima valid inertia method iterations converged placement));

sub info ($self) { return $self }

# A list of millions takes longer to make than the clusters do, so it is made when it is asked for.
sub labels ($self) {
    if ( delete $self->{labels_are_listed} && defined $self->{labels} ) {
        $self->{labels} = [ map { $_ == 255 ? undef : $_ } unpack 'C*', $self->{labels}->string ];
    }
    return $self->{labels};
}

1;
