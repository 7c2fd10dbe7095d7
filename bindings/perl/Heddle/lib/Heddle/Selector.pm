package Heddle::Selector;

# What decides at each choice point.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(code_or_undef is_a refuse);
use List::Util 'uniqnum';
use Scalar::Util qw(refaddr weaken);

# By their numbers. A new thread gets clones, so each runs its own code.
my %selector_of;
my $current;

sub new ( $class, %options ) {
    my @names     = qw(select report progress);
    my %callbacks = map { $_ => code_or_undef( delete $options{$_}, $_ ) } @names;
    my $number    = _next_number();
    my $self      = _new( \%options, $number, $callbacks{select} ? 1 : 0, $callbacks{report} ? 1 : 0,
        $callbacks{progress} ? 1 : 0 );
    $self->@{qw(number callbacks)} = ( $number, \%callbacks );
    return $class->serving($self);
}

# Gives the selector that a call will use, and lets this thread's callbacks find it.
sub serving ( $class, $given ) {
    weaken( $selector_of{ $given->{number} } = $given ) if is_a( $given, __PACKAGE__ );
    return $given // $current;
}

sub DESTROY ($self) {
    my $number = $self->{number} // 0;
    delete $selector_of{$number} if ( $selector_of{$number} // $self ) == $self;
    return;
}

sub make_current ($self) {
    _use($self);
    return $current = ref($self)->serving($self);
}

sub reset_current ($class) {
    _use(undef);
    undef $current;
    return;
}

sub _answer ( $number, $name, @arguments ) {
    my $code = ( $selector_of{$number} // {} )->{callbacks}{$name};
    return $code ? $code->(@arguments) : undef if $name ne 'select';
    refuse(q{This thread does not have the selector's code. Make the selector before the thread, and keep it.})
        if !$code;
    my ( $point, $candidates ) = @arguments;
    my %index_of = map { refaddr( $candidates->[$_] ) => $_ } keys @$candidates;
    my @indices  = map { $index_of{ refaddr($_) // 0 } } $code->( $point, @$candidates );
    refuse('A select callback must return some of the candidates that it was given.') if grep { !defined } @indices;
    return [ uniqnum @indices ];
}

1;
