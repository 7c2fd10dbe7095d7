package Heddle::Launch;

# A launch that was only queued. Perl may move an array's memory at any time, so it works on copies.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'is_a';
use List::Util 'first';
use Scalar::Util 'refaddr';

# The caller has prepared the launch, so that a refusal speaks of its own arrays.
sub new ( $class, $kernel, $shape, $arguments, $enqueue ) {
    my $parameters = $kernel->parameters;
    my ( %copies, @results );
    my @passed = @$arguments;
    for my $index ( grep { $parameters->[$_]{is_pointer} } keys @passed ) {
        my ( $array, $parameter ) = ( $passed[$index], $parameters->[$index] );
        next if ref $array ne 'ARRAY' && !is_a( $array, 'Heddle::Packed' ) && !is_a( $array, 'PDL' );
        my $packed   = Heddle::Packed->of( $array, Heddle::Packed::type_in($parameter), 'argument ' . ( $index + 1 ) );
        my $identity = refaddr( is_a( $array, 'Heddle::Packed' ) ? $array->{string} : $array );
        $passed[$index] = $copies{$identity} //= $packed->copy;
        push @results, [ $passed[$index], $array ] if !$parameter->{is_const};
    }
    $enqueue->(@passed);
    my $buffer = first { is_a( $_, 'Heddle::Buffer' ) } @passed;
    my $queue  = $shape->{queue} // ( $buffer // $kernel->device )->queue;
    my @memory = map { $_->{string} } values %copies;
    return bless { queue => $queue, results => \@results, memory => \@memory, process => $$ }, $class;
}

sub wait ($self) {    ## no critic (ProhibitBuiltinHomonyms)
    my $queue = delete $self->{queue} or return;
    $queue->wait;
    $_->[0]->copy_to( $_->[1] ) for $self->{results}->@*;
    return;
}

# The library writes the copies at the queue's next wait, whoever calls that.
sub DESTROY ($self) {
    state @kept;
    if ( ${^GLOBAL_PHASE} eq 'DESTRUCT' || $self->{process} != $$ ) {
        push @kept, $self->{memory};
    }
    elsif ( $self->{memory}->@* ) {
        local $@ = undef;
        $self->wait;
    }
    return;
}

sub CLONE_SKIP (@) { return 1 }

1;
