use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Heddle;
use Test::More;
use Testing;

my $ONE = { grid => 1, block => 1 };

each_device 'kernels of each kind are found, and cached' => sub ($device) {
    my $source = <<"END";
// $$ ${\ time }
#include <stdint.h>
#include <math.h>
#include <stdio.h>
__global__ void plain(float* out) { *out = INFINITY > FLT_MAX ? uint32_t(VALUE) : 0; }
extern "C" __global__ void bare(float* out) { *out = 2; }
namespace image { __global__ void blur(float* out) { *out = 3; } }
template <int N> __global__ void scale(float* out) { *out = N; }
END
    for my $is_cached ( !!0, !!1 ) {
        my $module = $device->compile( $source, defines => ['VALUE=1'] );
        my @seen   = map { [0] } 1 .. 4;
        my @names  = qw(plain bare image::blur scale<4>);
        $module->kernel( $names[$_] )->launch( $ONE, $seen[$_] ) for keys @names;
        is_deeply [ ( map { @$_ } @seen ), $module->from_cache ], [ 1 .. 4, $is_cached ], 'each runs';
        fails not_found => sub { $module->kernel('blurr') }, 'image::blur', 'plain';
    }
};

each_device 'signatures and variables' => sub ($device) {
    my $module = $device->compile(source);
    my $saxpy  = $module->kernel('saxpy');
    is $saxpy->signature, 'saxpy(float a, const float* x, float* y, int n)', 'the signature';
    is_deeply [ $saxpy->parameters->[1]->@{qw(name type is_pointer is_const)} ], [ 'x', 'float32', 1, 1 ],
        'a parameter';
    is scalar( () = $module->kernels ), 7, 'all kernels';
    $module->variable('weights')->upload( [ 1 .. 4 ] );
    $module->kernel('weigh')->launch( $ONE, my $out = [0] );
    is $out->[0], 5, 'a __constant__ array';
};

each_device 'files as people save them, and a changed header' => sub ($device) {
    my $folder = folder;
    my $path   = write_file "$folder/k.cu",
        qq{\xEF\xBB\xBF#include "v.h"\r\n__global__ void k(int* out) { *out = V; }\r\n};
    utf8::decode( my $decoded = $path );
    for my $value ( 1, 2 ) {
        write_file "$folder/v.h", "#define V $value\n";
        $device->compile_file( $value == 1 ? $path : $decoded )->kernel('k')->launch( $ONE, my $out = [0] );
        is $out->[0], $value, 'the header counts';
    }
    fails not_found => sub { $device->compile_file("$folder/absent.cu") }, $folder;
};

each_device 'an error has the line, and the log' => sub ($device) {
    my $compile = sub { $device->compile( "\n__global__ void k() { widht; }", name => 'blur.cu' ) };
    fails compile => $compile, $device->is_gpu ? 'blur.cu(2)' : 'blur.cu:2:', 'widht';
    like eval { $compile->() } // $@->log, qr/void k/, 'the log quotes it';
    refused sub { $device->compile( source, define  => ['A'] ) }, '"define"', 'defines';
    refused sub { $device->compile( source, defines => 'A' ) },   'array',    'defines';
    refused sub { $device->compile("a\0b") }, 'NUL';
    refused sub { $device->compile(undef) },  'undef';
};

subtest 'checked mode stops a kernel that leaves its array' => sub {
    my $saxpy = Heddle->compile( source, check => 1, on => 'cpu' )->kernel('saxpy');
    my @y     = ( 1, 1 );
    fails
        fault => sub { $saxpy->launch( { cover => 2 }, 1, [1], \@y, 2 ) },
        'saxpy', 'source.cu:6';
    is_deeply \@y, [ 1, 1 ], 'and leaves the arrays as they were';
};

subtest 'a module for an architecture can be inspected' => sub {
    is( Heddle->compile( source, architecture => 'cpu' )->kernel('saxpy')->path, 'vector', 'its path' );
};

subtest 'devices' => sub {
    my @devices = Heddle->devices;
    is_deeply [ scalar @devices, $devices[-1]->id ], [ Heddle::gpu_count() + 1, 'cpu' ], 'the CPU is last';
    ok $devices[-1]->units > 0 && $devices[-1]->max_block->@* == 3, 'its limits';
    is( Heddle->native_version, Heddle->VERSION, 'the library is of this release' );
    ok( Heddle->diagnose->%*,                         'a diagnosis' );
    ok( Heddle->nvrtc_wheels(12_040)->{packages}->@*, 'wheels' );
    is Heddle::cores_per_unit('sm_90'), 128, 'cores';
    refused sub { Heddle->device('tpu') }, 'tpu';
};

done_testing;
