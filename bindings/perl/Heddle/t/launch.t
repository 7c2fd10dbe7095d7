use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Heddle qw(convert null_pointer packed);
use Math::BigInt;
use Test::More;
use Testing;
use Tie::Array;

my $ONE = { grid => 1, block => 1 };

each_device 'arrays go in and come back' => sub ($device) {
    my @x = ( 1,  '2', 3 );
    my @y = ( 10, 20,  30, 0.1 );
    kernel( $device, 'saxpy' )->launch( { cover => 3 }, 2, \@x, \@y, 3 );
    is_deeply \@y, [ 12, 24, 36, 0.1 ], 'what the kernel left alone is not rounded';
    tie my @tied, 'Tie::StdArray';
    @tied = ( 1, undef );
    kernel( $device, 'saxpy' )->launch( { cover => 1 }, 2, \@tied, \@tied, 1 );
    is_deeply [@tied], [ 3, undef ], 'a tied array';
};

each_device 'packed strings are used in place' => sub ($device) {
    my $y     = pack 'f*', 10, 20;
    my $twin  = $y;
    my $saxpy = kernel( $device, 'saxpy' );
    $saxpy->launch( { cover => 2 }, 2, packed( float32 => pack 'f*', 1, 2 ), packed( f => $y ), 2 );
    is_deeply [ unpack 'f*', $y ],    [ 12, 24 ], 'the string has the result';
    is_deeply [ unpack 'f*', $twin ], [ 10, 20 ], 'a string that shared its bytes does not';
    $y = 'x' . $y;
    substr $y, 0, 1, q{};
    utf8::upgrade($y);
    $saxpy->launch( { cover => 2 }, 1, packed( f => \$y ), packed( f => \$y ), 2 );
    is_deeply [ unpack 'f*', $y ], [ 24, 48 ], 'however Perl stores it';
    refused sub { $saxpy->launch( $ONE, 1, [1], packed( f     => 'abc' ),        1 ) }, '4 bytes each', 'has 3 bytes';
    refused sub { $saxpy->launch( $ONE, 1, [1], packed( f     => "\x{100}bcd" ), 1 ) }, 'no byte';
    refused sub { $saxpy->launch( $ONE, 1, [1], packed( float => 'abcd' ),       1 ) }, '"float"', 'float32';
};

each_device 'numbers are converted or refused' => sub ($device) {
    my $echo = kernel( $device, 'echo' );
    my @out  = (0) x 5;
    $echo->launch( $ONE, 0.1, "-3\n", 4e9, Math::BigInt->new('9007199254740993'), !!1, \@out );
    is_deeply \@out, [ unpack( 'f', pack 'f', 0.1 ), -3, 4e9, 993, 1 ], 'each arrives';
    my $try = sub (@given) {
        sub { $echo->launch( $ONE, @given, 0, 0, \@out ) }
    };
    refused $try->( 1e300,  0,     0 ),  '(f)', '1e+300';
    refused $try->( 0,      1.5,   0 ),  '(i)', '1.5';
    refused $try->( 0,      2**31, 0 ),  '(i)', '2147483648';
    refused $try->( 0,      0,     -1 ), '(u)', '-1';
    refused $try->( '3 kg', 0,     0 ),  '(f)', 'the string "3 kg"';
    refused $try->( q{},    0,     0 ),  '(f)', 'the string ""';
    refused $try->( undef,  0,     0 ),  '(f)', 'undef';
    refused $try->( [1],    0,     0 ),  '(f)', 'ARRAY';
};

each_device 'a wrong array is refused, and the output is untouched' => sub ($device) {
    my $saxpy = kernel( $device, 'saxpy' );
    my @y     = (5);
    my $try   = sub ($x) {
        sub { $saxpy->launch( $ONE, 1, $x, \@y, 1 ) }
    };
    refused $try->( packed( float64 => [1] ) ), '(x)', 'float32', 'float64';
    refused $try->('abcd'),                     '(x)', 'packed()';
    refused $try->( \'abcd' ),                  '(x)', 'packed()';
    refused $try->( bless {}, 'Thing' ),        '(x)', 'Thing';
    refused $try->(undef),                      '(x)', 'undef';
    refused $try->( [ 1, 'n/a' ] ), '(x)', 'element 1', '"n/a"';
    refused $try->( [ 1, 1e300 ] ), '(x)', 'element 1', '1e+300';
    refused $try->( [ [1] ] ),                                                 '(x)',   'element 0', 'ARRAY';
    refused sub { kernel( $device, 'set' )->launch( $ONE, [undef], 1 ) },      'int32', 'undef';
    refused sub { $saxpy->launch( $ONE, 1, [1], packed( f => \'abcd' ), 1 ) }, '(y)',   'read-only';
    my @constant = (1);
    Internals::SvREADONLY( $constant[0], 1 );
    refused sub { $saxpy->launch( $ONE, 1, [1], \@constant, 1 ) }, '(y)', 'read-only';
    is_deeply \@y, [5], 'untouched';
};

each_device 'wrong calls show the signature' => sub ($device) {
    my $saxpy = kernel( $device, 'saxpy' );
    my @y     = (5);
    refused sub { $saxpy->launch( $ONE, 1, [1], \@y ) }, $saxpy->signature;
    refused sub { $saxpy->launch( $ONE, 1,   [1], \@y, 1, ( [1] ) x 40 ) }, $saxpy->signature;
    refused sub { $saxpy->launch( $ONE, [1], 1,   \@y, 1 ) },               $saxpy->signature;
    $saxpy->launch( $ONE, 1, [1], \@y, 1 );
    is $y[0], 6, 'then a good launch works';
};

each_device 'one array for two parameters is one buffer' => sub ($device) {
    my ( $both, $seen ) = ( [ 0, 0 ], [0] );
    kernel( $device, 'write_then_read' )->launch( $ONE, $both, $both, $seen );
    is_deeply [ @$both, @$seen ], [ 0, 42, 42 ], 'a Perl array';
    my $bytes = pack 'l*', 0, 0;
    my $twin  = $bytes;
    kernel( $device, 'write_then_read' )->launch( $ONE, packed( l => $bytes ), packed( l => $bytes ), $seen = [0] );
    is $seen->[0], 42, 'a packed string';
    kernel( $device, 'write_then_read' )->launch( $ONE, $both, null_pointer, $seen );
    is $seen->[0], -1, 'a null pointer';
};

each_device 'structs and vectors go by value' => sub ($device) {
    my $unpack = kernel( $device, 'unpack' );
    my @out    = (0) x 5;
    $unpack->launch( $ONE, 7, packed( 32 => pack 'c x15 f4', 9, 1 .. 4 ), [ 5 .. 8 ], \@out );
    is_deeply \@out, [ 7, 9, 1, 4, 8 ], 'whole';
    refused sub { $unpack->launch( $ONE, 7, packed( 17 => 'x' x 17 ), [ 5 .. 8 ], \@out ) }, '32-byte', '17-byte';
    refused sub { $unpack->launch( $ONE, 7, [1],                      [ 5 .. 8 ], \@out ) }, '32-byte', 'packed()';
};

each_device 'shapes' => sub ($device) {
    my $shape = kernel( $device, 'shape' );
    my $seen  = sub ($given) { $shape->launch( $given, my $out = [ (0) x 4 ] ); return $out };
    is_deeply $seen->( { cover => 257 } ), [ 2, 1, 256, 1 ], 'cover';
    is_deeply $seen->( { cover => [ 17, 33 ] } ),                   [ 2, 3, 16, 16 ], 'in a plane';
    is_deeply $seen->( { grid  => [ 2,  3 ], block => [ 4, 5 ] } ), [ 2, 3, 4,  5 ],  'a grid';
    refused sub { $seen->( { grid  => 1, block  => 2048 } ) },  '1024';
    refused sub { $seen->( { grid  => 0, block  => 1 } ) },     'grid';
    refused sub { $seen->( { cover => 1, shared => 2**30 } ) }, 'shared';
    refused sub { $seen->( { cover => 1, blocks => 1 } ) }, '"blocks"', 'block';
    refused sub { $seen->( { cover => 1.5 } ) },         'cover', '1.5';
    refused sub { $seen->( { cover => -1 } ) },          'cover', '-1';
    refused sub { $seen->( { cover => [ (1) x 4 ] } ) }, 'one to three';
    refused sub { $seen->( { grid  => 1 } ) },           'block';
    refused sub { $shape->launch( [ (0) x 4 ] ) }, 'hash', 'shape';
    refused sub { $shape->launch },                'hash', 'shape';
};

each_device 'an asynchronous launch outlives its inputs' => sub ($device) {
    my @y      = (1) x 1000;
    my $bytes  = pack 'f*', @y;
    my @queued = map { kernel( $device, 'saxpy' )->launch_async( { cover => 1000 }, 2, [ (3) x 1000 ], $_, 1000 ) } \@y,
        packed( f => $bytes );
    my @litter = map { [ (9) x 1000 ] } 1 .. 100;
    $_->wait for @queued;
    is_deeply [ @y, unpack 'f*', $bytes ], [ (7) x 2000 ], 'the results are back after the wait';
    kernel( $device, 'saxpy' )->launch_async( $ONE, 1, \@y, \@y, 1 );
    is $y[0], 14, 'one that is dropped is waited for';
    @queued = map { kernel( $device, 'saxpy' )->launch_async( $ONE, 1, [1], \@y, 1 ) } 1, 2;
    $y[1]   = 99;
    $_->wait for @queued;
    is_deeply [ @y[ 0, 1 ] ], [ 16, 99 ], 'two on one array follow each other, and store only what they changed';
};

each_device 'buffers, queues and events' => sub ($device) {
    my $queue = $device->new_queue;
    my $x     = $queue->upload( [ 1 .. 4 ], type => 'float32' );
    my $y     = $device->buffer( float32 => 4 );
    $y->fill(10);
    $queue->after( $y->queue->record );
    my $start = $queue->record;
    kernel( $device, 'saxpy' )->launch( { cover => 2, queue => $queue }, 2, $x, $y->view( 2, 2 ), 2 );
    my $end = $queue->record;
    $end->wait;
    ok $end->is_done && $end->ms_since($start) >= 0, 'events';
    is_deeply $y->to_array,                                                  [ 10, 10, 12, 14 ], 'a view shares memory';
    is_deeply [ $y->type, $y->count, $y->element_size, $queue->device->id ], [ 'float32', 4, 4, $device->id ], 'facts';
    $y->upload( [ 4, 3, 2, 1 ] );
    is_deeply $y->download( [] ), [ 4, 3, 2, 1 ], 'into a Perl array';
    is $device->upload( packed( 3 => 'abcdef' ) )->to_packed->string, 'abcdef', 'structs';
    refused sub { $y->upload( [1] ) },      '4';
    refused sub { $y->fill('x') },          '"x"';
    refused sub { $device->upload( [1] ) }, 'type';
    refused sub { $queue->after($queue) },  'Heddle::Event', 'Heddle::Queue';
    fails out_of_memory => sub { $device->buffer( uint8 => 2**58 ) };
    $device->trim;
};

subtest 'a buffer of another device' => sub {
    plan skip_all => 'needs a GPU' if !Heddle::has_gpu();
    my $buffer = Heddle->device('cpu')->buffer( int32 => 1 );
    refused sub { kernel( Heddle->device('gpu'), 'set' )->launch( $ONE, $buffer, 1 ) }, 'cpu', 'gpu:0';
};

subtest 'every type keeps its extremes' => sub {
    my %extremes = (
        int8     => [ -128,                   127 ],
        uint8    => [ 0,                      255 ],
        int16    => [ -32_768,                32_767 ],
        uint32   => [ 0,                      4_294_967_295 ],
        int64    => [ '-9223372036854775808', '9223372036854775807', -1 ],
        uint64   => [ 9_007_199_254_740_993,  '18446744073709551615' ],
        float16  => [ -65_504,                2**-24 ],
        bfloat16 => [ -2**127,                2**-133 ],
        bool     => [ 0,                      1 ],
    );
    is_deeply packed( $_ => $extremes{$_} )->to_array, $extremes{$_}, $_ for sort keys %extremes;
    refused sub { packed( uint64 => [-1] ) },                    '-1';
    refused sub { packed( int64  => ['9223372036854775808'] ) }, 'int64';
    is_deeply [ convert( packed( float16 => [ 1.5, -2 ] ), 'float32' )->@* ], [ 1.5, -2 ], 'between types';
};

done_testing;
