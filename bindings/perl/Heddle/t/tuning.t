use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Heddle qw(choose dot size_class);
use Test::More;
use Testing;

my $SOURCE = <<'END';
__constant__ float gain[1];
__global__ void add(float* y, int n) {
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * STEP;
    for (int j = i; j < i + STEP && j < n; ++j) y[j] += gain[0];
}
END

each_device 'a tunable kernel is recorded and replayed' => sub ($device) {
    my $plan = folder . '/plan.json';
    my $run  = sub ( $mode, $n = 1000 ) {
        my $add = $device->tunable(
            $SOURCE,
            kernel     => 'add',
            parameters => [ block => [ 32, 64 ], STEP => [ 1, 2 ] ],
            tile       => 'block * STEP',
            selector   => Heddle::Selector->new( plan => $plan, plan_mode => $mode ),
        );
        $add->set_variable( gain => [2] );
        my $choice = $add->launch( { cover => $n }, my $y = [ (1) x $n ], $n );
        $add->launch_async( { cover => $n }, $y, $n )->wait;
        is_deeply $y, [ (5) x $n ], 'each launch counts once';
        return $choice;
    };
    my ( $recorded, $replayed ) = map { $run->($_) } qw(record replay);
    is_deeply [ $recorded->{origin}, scalar $recorded->{trials}->@*, $replayed->{origin} ], [ 'timed', 4, 'replayed' ],
        'origins';
    is_deeply $replayed->{values}, $recorded->{values}, 'the same choice';
    fails
        plan => sub { $run->( replay => 5 ) },
        'add';
};

subtest "a program's own candidates, and plan files" => sub {
    my $folder     = folder;
    my @candidates = map { { implementation => $_, workspace_bytes => length } } qw(steady wrong broken ok);
    my @total      = (1);
    my $pick       = sub (%options) {
        my $run = sub ( $candidate, $index ) {
            die "no such luck\n" if $candidate->{implementation} eq 'broken';
            @total = ( $total[0] + ( $candidate->{implementation} eq 'wrong' ? 5 : 1 ) );
        };
        return choose(
            { name => 'mine', size_class => size_class(1000) }, \@candidates,
            run      => $run,
            outputs  => [ \@total ],
            selector => Heddle::Selector->new(%options)
        );
    };
    my @dropped = map { $_->{dropped} } $pick->( policy => 'fastest' )->{trials}->@*;
    ok !$dropped[0] && $dropped[1] && $dropped[2] =~ /no such luck/ && !$dropped[3],
        'a wrong and a dying one are dropped';
    is_deeply \@total, [1], 'the outputs are as they were';
    my %only_last = ( select => sub ( $point, @all ) { $all[-1] } );
    is $pick->( %only_last, plan => "$folder/a.json", plan_mode => 'record' )->{index}, 3, 'select narrows';
    $pick->( select => sub ( $point, @all ) { $all[0] }, plan => "$folder/b.json", plan_mode => 'record' );
    is $pick->( policy => 'least_workspace' )->{index}, 3, 'the least workspace';
    refused sub {
        $pick->( select => sub (@) { {} } );
    }, 'candidates';
    refused sub { $pick->( policy => 'quick' ) }, 'fastest';

    my @plans = ( "$folder/a.json", "$folder/b.json" );
    is scalar( () = Heddle::Plan->diff(@plans) ), 1, 'the plans differ';
    fails plan => sub { Heddle::Plan->merge( \@plans, "$folder/c.json" ) }, 'mine';
    Heddle::Plan->merge( \@plans, "$folder/c.json", on_conflict => 'keep_last' );
    is_deeply( Heddle::Plan->read("$folder/c.json")->{choices}, Heddle::Plan->read( $plans[1] )->{choices}, 'a merge' );
};

subtest "a choice leaves the caller's data as it was" => sub {
    my @output = ( 9_007_199_254_740_993, undef );
    my $pick   = sub ($run) {
        choose(
            { name => 'mine' }, [ map { { implementation => $_ } } qw(a b) ],
            run      => $run,
            outputs  => [ \@output ],
            selector => Heddle::Selector->new( policy => 'fastest' )
        );
    };
    $pick->( sub (@) { @output = ( 1, 2 ) } );
    like eval {
        $pick->( sub (@) { @output = 1 .. 3 } );
    } // $@, qr/from 2 elements to 3/, 'an output must keep its length';
    is_deeply \@output, [ 9_007_199_254_740_993, undef ], 'in either case';
};

subtest 'the current selector serves the built-ins' => sub {
    my @names;
    Heddle::Selector->new( report => sub ($choice) { push @names, $choice->{point}{name} } )->make_current;
    dot( [1], [1], on => 'cpu' );
    like "@names", qr/dot/, 'and reports';
    Heddle::Selector->new( report => sub (@) { die "not that\n" } )->make_current;
    is eval { dot( [1], [1], on => 'cpu' ) } // $@, "not that\n", 'what it throws reaches the caller';
    Heddle::Selector->reset_current;
    is dot( [2], [3] ), 6, 'until it is reset';
};

done_testing;
