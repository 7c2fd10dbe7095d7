package Heddle::Selector;

# What decides at each choice point.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(code_or_undef is_a queue_for refuse);
use List::Util 'uniqnum';
use Scalar::Util 'refaddr';

# By the selector's number. A new thread gets a clone, so each runs its own code.
my %callbacks_of;
my $current;

sub new ( $class, %options ) {
    my @names     = qw(select report progress);
    my %callbacks = map { $_ => code_or_undef( delete $options{$_}, $_ ) } @names;
    my $number    = _next_number();
    my $self      = _new( \%options, $number, $callbacks{select} ? 1 : 0, $callbacks{report} ? 1 : 0,
        $callbacks{progress} ? 1 : 0 );
    $self->{number} = $number;
    $callbacks_of{$number} = \%callbacks;
    return $self;
}

sub DESTROY ($self) {
    delete $callbacks_of{ $self->{number} // 0 };
    return;
}

sub current ($class) { return $current }

sub make_current ($self) {
    _use($self);
    return $current = $self;
}

sub reset_current ($class) {
    _use(undef);
    undef $current;
    return;
}

sub _answer ( $number, $name, @arguments ) {
    my $code = ( $callbacks_of{$number} // {} )->{$name};
    return $code ? $code->(@arguments) : undef if $name ne 'select';
    refuse(q{This thread does not have the selector's code. Make the selector before the thread, and keep it.})
        if !$code;
    my ( $point, $candidates ) = @arguments;
    my %index_of = map { refaddr( $candidates->[$_] ) => $_ } keys @$candidates;
    my @indices  = map { $index_of{ refaddr($_) // 0 } } $code->( $point, @$candidates );
    refuse('A select callback must return some of the candidates that it was given.') if grep { !defined } @indices;
    return [ uniqnum @indices ];
}

sub choose ( $point, $candidates, %options ) {
    my ( $run, $outputs, $place ) = delete @options{qw(run outputs on)};
    code_or_undef( $run, 'run' );
    refuse('Expected references to arrays for the candidates and the outputs of choose.')
        if grep { ref ne 'ARRAY' } $candidates, $outputs //= [];

    # `run` may give a Perl array new memory, so the library watches copies.
    my @watched
        = map { is_a( $_, 'Heddle::Buffer' ) ? $_ : Heddle::Packed->of( $_, 'float64', 'an output' )->copy } @$outputs;
    my @copied  = grep { is_a( $watched[$_], 'Heddle::Packed' ) } keys @watched;
    my $restore = sub () { $watched[$_]->copy_to( $outputs->[$_] ) for @copied };
    my $trial   = $run && sub ($index) {
        $restore->();
        $run->( $candidates->[$index], $index );
        Heddle::Packed::_convert( $outputs->[$_], $watched[$_], $watched[$_]{type} ) for @copied;
    };
    $options{queue} //= queue_for($place);
    my $choice = eval { _choose( $point, $candidates, $trial, \@watched, \%options ) };
    my $error  = $@;
    $restore->();
    return $choice // die $error;    ## no critic (RequireCarping)
}

1;
