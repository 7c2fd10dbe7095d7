use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Config;
use Heddle qw(kmeans kmeans_chunks layer merge_summaries packed run_pass);
use Test::More;
use Testing;

srand 1;
my $values  = pack 'f*', map { rand } 1 .. 2000;
my @options = ( k => 4, seed => 3, max_iterations => 5 );
my $whole   = kmeans( part( 0, 1000 ), @options, on => 'cpu' )->to_json;

sub part ( $first, $count ) {
    my $bytes = substr $values, 8 * $first, 8 * $count;
    return layer( packed( f => $bytes ), bands => 2 );
}

sub fit ( $device, $add_all ) {
    return kmeans_chunks( part( 0, 0 ), 1000, $add_all, @options, on => $device );
}

each_device 'chunks give the bytes of the whole' => sub ($device) {
    my $reused  = substr $values, 0, 8;
    my $chunk   = layer( packed( f => $reused ), bands => 2 );
    my $add_all = sub ($feed) {
        for my $range ( [ 700, 300 ], [ 0, 1 ], [ 1, 699 ] ) {
            $reused = substr $values, 8 * $range->[0], 8 * $range->[1];
            $feed->add( $chunk, $range->[0] );
        }
    };
    is kmeans_chunks( $chunk, 1000, $add_all, @options, on => $device )->to_json, $whole, 'in any order';

    my %where;
    my $summarise = sub ($feed) {
        my $pass = $feed->pass;
        my $tail = run_pass( $pass, part( 600, 400 ), 600, on => $device, placement => \%where );
        $feed->add_summary( merge_summaries( $tail, run_pass( $pass, part( 0, 100 ), 0, on => 'cpu' ) ) );
        $feed->add( part( 100, 500 ), 100 );
    };
    is fit( $device, $summarise )->to_json, $whole,      'and as summaries';
    is $where{device},                      $device->id, 'which are made where they are asked to be';

    my $weigh = sub ($feed) { $feed->add( [ 1, 3, 9, 11 ], 0, weights => [ 3, 1, 1, 1 ] ) };
    is_deeply kmeans_chunks( [], 4, $weigh, k => 2, weights => [], on => $device )->centres, [ 1.5, 10 ], 'weights';
};

each_device 'misuse' => sub ($device) {
    my ( $thrown, @kept ) = { why => 'enough' };
    my $throw = sub ($feed) { push @kept, $feed; die $thrown };    ## no critic (RequireCarping)
    is eval { fit( $device, $throw ) } // $@, $thrown, 'what the callback throws reaches the caller';
    my $throw_later = sub ($feed) {
        eval { $feed->add_summary('junk'); 1 } or $throw->($feed);
    };
    is eval { fit( $device, $throw_later ) } // $@, $thrown, 'also after a refusal';
    fit( $device, sub ($feed) { push @kept, $feed; $feed->add( part( 0, 1000 ), 0 ) } );
    for my $feed ( @kept[ 0, -1 ] ) {
        refused sub { $feed->add( part( 0, 1 ), 0 ) }, 'until the callback';
        refused sub { $feed->pass },                   'until the callback';
        refused sub { $feed->add_summary('x') },       'until the callback';
    }
    my $adding = sub ($chunk) {
        fit( $device, sub ($feed) { $feed->add( $chunk, 0 ) } );
    };
    refused sub { $adding->( [1] ) },           'float64';
    refused sub { $adding->( part( 0, 10 ) ) }, '1000';
    refused sub { fit( $device, undef ) },      'code';
    refused sub { run_pass( 'junk', [1], 0, on => $device ) };
    refused sub { merge_summaries( undef, q{} ) }, 'bytes', 'undef';
};

subtest 'a callback in a process of its own' => sub {
    is child('Heddle::kmeans_chunks( [], 1, sub { exit 3 }, k => 1, on => "cpu" )'), '(status 768)', 'may exit';
    return if !$Config{useithreads};
    like child(<<~'END'), qr/only on the thread/, 'and cannot lend its feed to a thread';
        use threads;
        Heddle::kmeans_chunks( [], 1, sub {
            my ($feed) = @_;
            print threads->create( sub { eval { $feed->pass } // "$@" } )->join;
            $feed->add( [1], 0 );
        }, k => 1, on => 'cpu' );
        END
};

done_testing;
