use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Heddle qw(count dot kmeans max min packed sum);
use List::Util 'shuffle';
use Test::More;
use Testing;

my ( $NAN, $INFINITY ) = ( -sin 9**9**9, 9**9**9 );

each_device 'dot' => sub ($device) {
    for my $n ( 0, 1, 511, 513 ) {
        my @x = 1 .. $n;
        is dot( \@x, packed( float32 => [ (2) x $n ] ), on => $device ), $n * ( $n + 1 ), "of $n";
    }
    is dot( [ 1, undef, 3 ], [ 2, $INFINITY, 4 ], on => $device ), 14, 'a pair with undef adds nothing';
    is dot( $device->upload( [ 1, 2 ], type => 'f' ), [ 3, 4 ], placement => \my %where ), 11, 'a buffer';
    is $where{device}, $device->id, 'decides where it runs';
    refused sub { dot( [1],                [ 1, undef ], on => $device ) }, '1', '2';
    refused sub { dot( [1],                ['one'] ) }, '"one"';
    refused sub { dot( [1],                pack 'f', 1 ) }, 'packed()';
    refused sub { dot( packed( f => [1] ), packed( d => [1] ) ) }, 'float32', 'float64';
    refused sub { dot( [1],                [1], device => 'cpu' ) }, '"device"';
};

each_device 'reductions' => sub ($device) {
    my @cells = ( 4, undef, -9999, 1, 7 );
    my @found = map { $_->( \@cells, nodata => -9999, on => $device ) } \&sum, \&min, \&max, \&count;
    is_deeply \@found, [ 12, 1, 7, 3 ], 'skip no-data and undef';
    is sum( \@cells, mask => [ 1, 1, !!0, "0.0\n", -2 ], on => $device->queue ), 11, 'a mask';
    is sum( packed( uint8 => "\xFF" x 9e6 ), on => $device->id ), 255 * 9e6, 'past 2^31';
    refused sub { sum( [1], mask => ['yes'] ) }, 'mask', '"yes"';
    fails no_data => sub { min( [undef], on => $device ) };
};

each_device 'k-means' => sub ($device) {
    my $zone = sub ( $cells, %options ) { kmeans( $cells, k => 2, on => $device, %options ) };
    for my $missing ( -9999, undef, $NAN, $INFINITY ) {
        my $zones = $zone->( [ 1, 2, $missing, 9, 10 ], nodata => -9999 );
        is_deeply [ map { $zones->$_ } qw(centres counts labels inertia minima maxima valid) ],
            [ [ 1.5, 9.5 ], [ 2, 2 ], [ 0, 0, undef, 1, 1 ], 1, [ 1, 9 ], [ 2, 10 ], 4 ], 'no-data has no label';
    }
    is $zone->( packed( f => [ -3.4e38, 1, 2 ] ), nodata => -3.4e38 )->valid, 2, 'no-data in the type of the cells';
    is $zone->( [ 0, 1e-9, 2e-9 ],                nodata => 0 )->valid,       2, 'and exactly';
    is_deeply [ $zone->( packed( f => [ ( 100_000, 100_001 ) x 2 ] ) )->labels->@* ], [ 0, 1, 0, 1 ], 'far from zero';
    my $inertia = $zone->( packed( f => [ -1.0001, -0.9999, 0.9999, 1.0001 ] ) )->inertia;
    ok $inertia > 3.9e-8 && $inertia < 4.1e-8, 'a small inertia';
    is_deeply $zone->( [ -9, -8, -2, -1 ] )->centres,                              [ -8.5, -1.5 ], 'negative values';
    is_deeply $zone->( [ 1, 2, 1e30, 8, 9 ], k => 3 )->counts,                     [ 2, 2, 1 ],    'an outlier';
    is_deeply $zone->( [ 0 .. 3, 1000 ], k => 3, method => 'lloyd' )->counts->[2], 1, 'Lloyd leaves no cluster empty';
    is_deeply $zone->( [ 1, 2, 9 ], initial_centres => [ 0, 5 ], scale => 2 )->centres, [ 3, 18 ], 'options';
    like warnings_of( sub { $zone->( [ 5, 5 ] ) } ), qr/distinct .* at [ ] \Q$0\E [ ] line/x, 'fewer values than k';
    is warnings_of( sub { no warnings 'Heddle'; kmeans( [5], k => 2 ) } ), q{}, 'can be silenced';    ## no critic (ProhibitNoWarnings)
    fails no_data => sub { $zone->( [undef] ) };
    refused sub { $zone->( [ 1, 'n/a' ] ) }, 'element 1', '"n/a"';
    refused sub { $zone->( [1], k       => 2.5 ) },    'k',       '2.5';
    refused sub { $zone->( [1], method  => 'best' ) }, 'optimal', 'lloyd';
    refused sub { $zone->( [1], no_data => 1 ) },      '"no_data"';
    refused sub { kmeans( [1] ) }, 'k => 5';
};

each_device 'labels go where they are asked to' => sub ($device) {
    my $cells = $device->upload( [ 1, 9, $NAN ], type => 'float32' );
    is_deeply [ kmeans( $cells, k => 2 )->labels->@* ], [ 0, 1, 255 ], 'bytes by default';
    is_deeply kmeans( $cells, k => 2, labels => $device->buffer( int32 => 3 ) )->labels->to_array, [ 0, 1, -1 ],
        'a buffer';
    kmeans( $cells, k => 2, labels => \my @labels );
    is_deeply \@labels, [ 0, 1, undef ], 'a Perl array';
    is kmeans( $cells, k => 2, labels => 0 )->labels, undef, 'nowhere';
};

each_device 'large and shuffled data' => sub ($device) {
    my $cells = pack( 'f', 100.001 ) x 2e7 . pack( 'f', 200.001 ) x 2e7;
    is_deeply [ map { sprintf '%.3f', $_ } kmeans( packed( f => $cells ), k => 2, on => $device )->centres->@* ],
        [ 100.001, 200.001 ], 'centres of 4e7 cells';
    srand 1;
    my @values = map { rand() * rand } 1 .. 5000;
    my $bytes  = sub ($on) { pack 'd*', kmeans( [ shuffle @values ], k => 5, on => $on )->centres->@* };
    my $first  = $bytes->('cpu');
    is scalar( grep { $bytes->( $device->new_queue( units => $_ % 2 ) ) ne $first } 1 .. 20 ), 0, 'twenty runs agree';
};

subtest 'more than 2^31 cells' => sub {
    plan skip_all => 'it needs 4 GiB, so set EXTENDED_TESTING' if !$ENV{EXTENDED_TESTING};
    my $cells = "\1";
    $cells x= 2**31 + 5;
    substr $cells, -5, 5, "\7" x 5;
    my $zones = kmeans( packed( uint8 => $cells ), k => 2 );
    is_deeply $zones->counts, [ 2**31, 5 ], 'the counts';
    is substr( $zones->labels->string_ref->$*, -6 ), "\0\1\1\1\1\1", 'the last labels';
};

subtest 'progress' => sub {
    my $cells = pack 'f*', 1 .. 1e5;
    my $zone  = sub ($progress) { kmeans( packed( f => $cells ), k => 3, method => 'lloyd', progress => $progress ) };
    my @shares;
    $zone->( sub ( $stage, $done ) { push @shares, $done } );
    ok @shares && !grep( { $_ < 0 || $_ > 1 } @shares ), 'is told';
    my $thrown = { why => 'enough' };
    my $throw  = sub (@) { die $thrown };    ## no critic (RequireCarping)
    is eval { $zone->($throw) } // $@, $thrown, 'what it throws reaches the caller';
    like eval {
        $zone->( sub { $cells = q{} } );
    } // $@, qr/read-only/, 'it cannot free the cells';
    ok !Internals::SvREADONLY($cells), 'which are released afterwards';
};

done_testing;
