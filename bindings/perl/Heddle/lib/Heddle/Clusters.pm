package Heddle::Clusters;

# What k-means found, which is also a model for other cells.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(only_options queue_for readers);

readers(
    qw(centres counts minima maxima bands valid inertia method iterations converged placement),
    qw(outlier_cluster trimmed explained calinski_harabasz factors band_names)
);

sub info ($self) { return $self }

sub labels ($self) { return $self->{labels} && $self->{labels}->result }

sub predict ( $self, $cells, %options ) {
    my ( $wanted, $place, $placement ) = only_options( 'predict', \%options, qw(labels on placement) );
    my $stack  = Heddle::Stack::of($cells);
    my @native = $stack->native('predict');
    my $labels = Heddle::Labels->new( ref $wanted ? $wanted : undef, scalar $self->counts->@*, $stack );
    $self->_predict( queue_for($place), @native, $labels->room, $placement );
    return $labels->finish->result;
}

sub suggest ( $class, @fits ) { return $fits[ _suggest( \@fits ) ] }

1;
