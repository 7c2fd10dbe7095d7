package Heddle::Launch;

# A launch that was only queued. Perl may move an array's memory at any time, so it works on copies.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'is_a';
use List::Util 'first';
use Scalar::Util qw(refaddr weaken);

# The launch that still owes each host array its results.
my %writer_of;

sub _identity ($array) {
    return refaddr( is_a( $array, 'Heddle::Packed' ) ? $array->{string} : $array );
}

# The caller has prepared the launch, so that a refusal speaks of its own arrays.
sub new ( $class, $kernel, $shape, $arguments, $enqueue ) {
    my $parameters = $kernel->parameters;
    my ( %copies, %results );
    my @passed = @$arguments;
    for my $index ( grep { $parameters->[$_]{is_pointer} } keys @passed ) {
        my ( $array, $parameter ) = ( $passed[$index], $parameters->[$index] );
        next if ref $array ne 'ARRAY' && !is_a( $array, 'Heddle::Packed' ) && !is_a( $array, 'PDL' );
        my $identity = _identity($array);
        $writer_of{$identity}->wait if $writer_of{$identity};
        my $packed = Heddle::Packed->of( $array, Heddle::Packed::type_in($parameter), 'argument ' . ( $index + 1 ) );
        $passed[$index]     = $copies{$identity} //= $packed->copy;
        $results{$identity} = [ $array, $passed[$index], $packed ] if !$parameter->{is_const};
    }
    $enqueue->(@passed);
    my $buffer = first { is_a( $_, 'Heddle::Buffer' ) } @passed;
    my $queue  = $shape->{queue} // ( $buffer // $kernel->device )->queue;
    my @memory = map { $_->{string} } values %copies;
    my $self   = bless { queue => $queue, results => \%results, memory => \@memory, process => $$ }, $class;
    weaken( $writer_of{$_} = $self ) for keys %results;
    return $self;
}

sub wait ($self) {
    my $queue = delete $self->{queue} or return;
    delete @writer_of{ keys $self->{results}->%* };
    $queue->wait;
    _store(@$_) for values $self->{results}->%*;
    return;
}

# A Perl array gets only the elements that the kernel changed.
sub _store ( $array, $after, $before ) {
    return $after->copy_to($array) if ref $array ne 'ARRAY';
    my ( $values, $size ) = ( $after->to_array, $after->element_size );
    my $changes = $after->string ^. $before->string;
    $array->[$_] = $values->[$_] for grep { substr( $changes, $_ * $size, $size ) =~ tr/\0//c } keys @$values;
    return;
}

# The library writes the copies at the queue's next wait, whoever calls that.
sub DESTROY ($self) {
    if ( ${^GLOBAL_PHASE} eq 'DESTRUCT' || $self->{process} != $$ ) {
        Heddle::Packed::_abandon($$_) for exists $self->{queue} ? $self->{memory}->@* : ();
    }
    elsif ( $self->{memory}->@* ) {
        local $@ = undef;
        $self->wait;
    }
    return;
}

sub CLONE_SKIP (@) { return 1 }

sub CLONE (@) {
    %writer_of = ();
    return;
}

1;
