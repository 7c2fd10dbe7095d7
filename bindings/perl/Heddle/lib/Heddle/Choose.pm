package Heddle::Choose;

# A choice among the program's own candidates.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(code_or_undef is_a queue_for refuse);

# `run` may give a host array new memory, so the library watches a copy. Gives that copy, a sub that puts the array back
# as it was, and one that brings the copy up to date.
sub _watch ($output) {
    return [ $output, sub () { }, sub () { } ] if is_a( $output, 'Heddle::Buffer' );
    my $now     = sub () { Heddle::Packed->of( $output, 'float64', 'an output' ) };
    my $copy    = $now->()->copy;
    my $saved   = ref $output eq 'ARRAY' ? [@$output] : $copy->copy;
    my $restore = sub () { ref $output eq 'ARRAY' ? @$output = @$saved : $saved->copy_to($output) };
    my $update  = sub () {
        my $result = $now->();
        refuse( sprintf 'An output went from %d elements to %d. Give it its whole length first.',
            $copy->count, $result->count )
            if $result->count != $copy->count;
        $result->copy_to($copy);
    };
    return [ $copy, $restore, $update ];
}

sub choose ( $point, $candidates, %options ) {
    my ( $run, $outputs, $place ) = delete @options{qw(run outputs on)};
    refuse('Expected references to arrays for the candidates and the outputs of choose.')
        if grep { ref ne 'ARRAY' } $candidates, $outputs //= [];
    my @watches = map { _watch($_) } @$outputs;
    my $trial   = code_or_undef( $run, 'run' ) && sub ($index) {
        $_->[1]->() for @watches;
        $run->( $candidates->[$index], $index );
        $_->[2]->() for @watches;
    };
    $options{queue} //= queue_for($place);
    my $selector = Heddle::Selector->serving( $options{selector} );
    local $@ = undef;
    my $choice = eval {
        _choose( $point, $candidates, $trial, [ map { $_->[0] } @watches ], \%options );
    };
    my $error = $@;
    $_->[1]->() for @watches;
    return $choice // die $error;    ## no critic (RequireCarping)
}

1;
