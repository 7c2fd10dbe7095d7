package Heddle::Scenarios;

# Workloads, and their mappings to partitions. Each method holds $self, which a callback could otherwise free.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(code_or_undef refuse);
use List::Util     qw(min pairs);
use Scalar::Util 'looks_like_number';

sub new ( $class, $device, %options ) {
    my $progress = code_or_undef( delete $options{progress}, 'progress' );
    my $self     = _new( $device, $progress, \%options );
    $self->@{qw(progress selector)} = ( $progress, Heddle::Selector->serving( $options{selector} ) );
    return $self;
}

sub add_workload ( $self, $name, %options ) {
    my $run = code_or_undef( delete $options{run}, 'run' );
    my $queue;
    my $frame = $run && sub ($number) { $run->( $queue, $number ) };
    $queue = $self->_add_workload( $frame, { %options, name => $name } );
    $self->{workloads}{$name} = { queue => $queue, frame => $frame };
    return $queue;
}

sub add ( $self, $name, @workloads ) {
    return $self->_add( { name => $name, workloads => \@workloads } );
}

sub add_mapped ( $self, $name, @shares ) {
    refuse('Expected UNITS => [WORKLOADS] for each partition of a scenario.')
        if !@shares || @shares % 2 || grep { ref $_->value ne 'ARRAY' } pairs @shares;
    my %scenario = ( name => $name, workloads => [], partitions => [] );
    for my $share ( pairs @shares ) {
        my $partition = push( $scenario{units}->@*, $share->key ) - 1;
        push $scenario{workloads}->@*, $share->value->@*;
        push $scenario{partitions}->@*, ($partition) x $share->value->@*;
    }
    return $self->_add( \%scenario );
}

sub prepare   ($self)          { return $self->_prepare }
sub start     ($self)          { return $self->_start }
sub stop      ($self)          { return $self->_stop }
sub switch_to ( $self, $name ) { return $self->_switch_to($name) }

# Through this thread's own clone of the code, so that threads run frames side by side.
sub run_frame ( $self, $name, $run = undef ) {
    my $workload = $self->{workloads}{ $name // q{} };
    return $self->_run_frame( $name, $workload && $workload->{frame} ) if !code_or_undef( $run, 'run_frame' );
    return $self->_run_frame( $name, sub ($number) { $run->( $workload->{queue}, $number ) } );
}

sub run_for ( $self, $seconds ) {
    refuse('Expected a number of seconds for run_for.') if !looks_like_number($seconds);
    require Time::HiRes;
    my $now = sub () { Time::HiRes::clock_gettime( Time::HiRes::CLOCK_MONOTONIC() ) };
    my $end = $now->() + $seconds;

    # In slices, so that warnings and an exit in a frame are not held up.
    while ( ( my $remaining = $end - $now->() ) > 0 ) {
        $self->_serve( int 1e6 * min( $remaining, 0.05 ) );
    }
    return;
}

1;
