use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Config;
use Test::More;
use Testing;

my $LAUNCH = <<'END';
sub launch { my ( $set, $out ) = ( Heddle->compile( $ARGV[0], on => shift )->kernel('set'), [0] );
             $set->launch( { cover => 1 }, $out, 7 ); $out->[0] }
sub forked { my $child = fork or do { print eval { $_[0]->() } // $@->status; exit }; waitpid $child, 0; print " $? " }
sub started { my $scenarios = Heddle->device('cpu')->scenarios;
              $scenarios->add_workload( camera => period_ms => 1, run => shift );
              $scenarios->add_mapped( only => 1 => ['camera'] ); $scenarios->prepare; $scenarios->start; $scenarios }
$| = 1;
END

each_device 'exit with live handles' => sub ($device) {
    is child( $LAUNCH . <<'END', HEDDLE_DEVICE => $device->id ), 'late: 3', 'is quiet';
my $device = Heddle->device;
our @live = ( $device->buffer( int32 => 1 ), $device->queue->record, $device->monitor, Heddle::Trace->start, started( sub { } ) );
push @live, $device->compile( $ARGV[0] )->kernel('set')->launch_async( { cover => 1 }, [0], 1 ), \@live;
Heddle::Selector->new( report => sub { } )->make_current;
undef $device;
sub Late::DESTROY { print 'late: ', sum( [ 1, 2 ] ) }
our $late = bless [], 'Late';
END
};

subtest 'exit in a callback' => sub {
    is child(
        'END { print "ended" } kmeans( [ 1 .. 99 ], k => 2, method => "lloyd", progress => sub { exit 3 } ); print "went on"'
        ),
        'ended(status 768)', 'of a built-in';
    is child( $LAUNCH . 'no warnings; started( sub { exit 3 if defined $_[1] } )->run_for(100); print "went on"' ),
        '(status 768)',
        q{on the library's thread};
};

subtest 'signals' => sub {
    is child(
        '$SIG{INT} = sub { exit 4 }; eval { kmeans( [ 1 .. 99 ], k => 2, method => "lloyd", progress => sub { kill INT => $$; sleep 9 } ) }; print "on"'
        ),
        '(status 1024)', 'an exit from a handler in a callback';
    is child( $LAUNCH . <<'END' ), "alarm\n", "a handler's die reaches the caller, and not the frame";
$SIG{USR1} = sub { die "alarm\n" };
my $scenarios = started( sub { kill USR1 => $$ if ( $_[1] // 0 ) == 1; select undef, undef, undef, 0.001 for 1, 2 } );
print eval { $scenarios->run_for(100) } // $@;
$scenarios->stop;
END
};

subtest 'fork' => sub {
    is child( $LAUNCH . 'forked( sub { launch("auto") } )' ), '7 0 ', 'after loading';
    is child( $LAUNCH . 'launch("cpu"); forked( sub { launch("cpu") + sum( [ (1) x 1e6 ] ) } ); print launch("cpu")' ),
        '1000007 0 7', 'after work on the CPU';
    is child( $LAUNCH . 'my $s = started( sub { } ); forked( sub { $s->stop } ); $s->stop' ), 'argument 0 ',
        'with scenarios running';
};

subtest 'fork after work on the GPU' => sub {
    plan skip_all => 'needs a GPU' if !Heddle::has_gpu();
    is child( $LAUNCH
            . 'my $b = Heddle->device("gpu")->buffer( int8 => 1 ); launch("gpu"); forked( sub { launch("gpu") } ); print launch("gpu")'
        ),
        'no_device 0 7', 'is an error in the child alone';
};

subtest 'a fault on the GPU' => sub {
    plan skip_all => 'needs a GPU' if !Heddle::has_gpu();
    like child(
        $LAUNCH . <<'END' ), qr/\A (?: fault .* set .* new [ ] process .* ){2} 7 \z/sx, 'lasts, and the CPU works';
my $gpu = Heddle->device('gpu');
$gpu->compile( $ARGV[0] )->kernel('set')->launch( { cover => 1 }, Heddle::null_pointer, 1 );
eval { $gpu->queue->wait } // print $@->status, $@ for 1, 2;
print launch('cpu');
END
};

each_device 'threads' => sub ($device) {
    plan skip_all => 'this Perl has no threads' if !$Config{useithreads};
    is child( 'use threads;'
            . $LAUNCH
            . <<'END', HEDDLE_DEVICE => $device->id ), '1 2 3 4 | 5 5 5 5 | 1 2 3 4 | argument', 'share handles';
my $set    = Heddle->compile( $ARGV[0] )->kernel('set');
my $shared = Heddle->device->buffer( int32 => 4 );
my @threads = map { threads->create( sub {
    my ( $n, $own ) = ( shift, Heddle->device->buffer( int32 => 1 ) );
    $set->launch( { cover => 1 }, $_, $n ) for $own, $shared->view( $n - 1, 1 );
    return $own;
}, $_ ) } 1 .. 4;
undef $set;
print join( ' ', map { $_->join->to_array->@* } @threads ), ' | ';
my $heard = 0;
Heddle::Selector->new( report => sub { $heard = 5 } )->make_current;
print join( ' ', map { threads->create( sub { sum( [ (1) x 4**shift ] ); $heard }, $_ )->join } 1 .. 4 ), ' | ';
my $scenarios = started( sub { } );
print "@{ $shared->to_array } | ", threads->create( sub { eval { $scenarios->stop } // $@->status } )->join;
$scenarios->stop;
END
};

subtest 'what is absent is explained' => sub {
    my $folder = folder;
    like child(
        'print has_gpu() ? "yes" : "no", Heddle->device->id; Heddle->device("gpu")',
        CUDA_VISIBLE_DEVICES => q{},
        HEDDLE_DEVICE        => undef
        ),
        qr/driver .* at [ ] -e [ ] line [ ] 1 .* nocpu/sx, 'a GPU';
    like child( 'Heddle->compile( $ARGV[0], architecture => "sm_90" )', HEDDLE_NVRTC => $folder ), qr/\Q$folder\E/,
        'NVRTC';
    like child( q{}, HEDDLE_LIBRARY => "$folder/absent.so" ), qr/absent[.]so/, 'the library';
};

subtest 'a cache that is shared or damaged stops nothing' => sub {
    my $cache = folder;
    is child( $LAUNCH . 'fork or do { print launch("cpu"); exit } for 1 .. 16; 1 while wait > 0',
        HEDDLE_CACHE_DIR => $cache ),
        '7' x 16, 'shared';
    require File::Find;
    File::Find::find( sub { truncate $_, ( -s _ ) / 2 if -f }, $cache );
    is child( $LAUNCH . 'print launch("cpu")', HEDDLE_CACHE_DIR => $cache ), 7, 'truncated';
    like child( $LAUNCH . 'print launch("cpu")', HEDDLE_CACHE_DIR => write_file( "$cache/file", q{} ) . '/cache' ),
        qr/not cached.*7\z/s, 'unwritable';
};

subtest 'a million calls leak nothing' => sub {
    is child( $LAUNCH . <<'END' ), 'flat', 'memory';
sub pages { open my $file, '<', '/proc/self/statm' or die $!; my @pages = split ' ', <$file>; $pages[1] - $pages[2] }
my $cpu = Heddle->device('cpu');
my ( $set, $buffer ) = ( $cpu->compile( $ARGV[0] )->kernel('set'), $cpu->buffer( int32 => 1 ) );
my @before;
for my $rounds ( 1000, 10_000 ) {
    push @before, pages;
    for ( 1 .. $rounds ) {
        $set->launch( { cover => 1, block => 1 }, $_, 1 ) for ( $buffer, [0], packed( l => my $bytes = 'abcd' ) ) x 31;
        eval { $set->launch( { cover => 1 }, ['x'], 1 ) } // $set->info;
        $set->launch_async( { cover => 1, block => 1 }, [0], 1 );
        dot( [ 1, undef ], [ 1, 2 ], on => $cpu ), $cpu->upload( [1], type => 'f' )->to_array;
        Heddle::Selector->new( report => sub { } );
        kmeans( [ 1, 2, 9 ], k => 2, on => $cpu, method => 'lloyd', progress => sub { } )->labels;
    }
}
my $grown = pages() - $before[-1];
print $grown < 100 ? 'flat' : "grew by $grown pages";
END
};

done_testing;
