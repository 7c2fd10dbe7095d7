use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Scripts;
use Test::More;

subtest 'each kernel becomes a sub, with no compiler' => sub {
    is script( folder, <<'END', PATH => '/nowhere' ), '12 24 36, 3, 8, kernels', 'and runs';
use Inline CUDA => <<'CUDA', PREFIX => 'my_', CCFLAGSEX => '-D THREE=3 -Wall', AUTO_INCLUDE => '#define FOUR 4';
#define KERNEL __global__
__host__ __device__ float product(float a, float b) { return a * b; }
__global__ void saxpy(float a, const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += product(a, x[i]);
}
KERNEL
void my_three(int* out) { *out = THREE; /* int host() { return 0; } */ }
template <int N> __global__ void times(int* out) { *out = N * FOUR; }
CUDA
my @y = ( 10, 20, 30 );
saxpy( { cover => 3 }, 2, [ 1, 2, 3 ], \@y, 3 );
three( { cover => 1 }, my $three = [0] );
Inline::CUDA->module->kernel('times<2>')->launch( { cover => 1 }, my $eight = [0] );
print "@y, @$three, @$eight, ", Inline::CUDA->route('saxpy');
END
};

subtest 'each way of loading' => sub {
    is script( folder, <<'END' ), '1 2 3 4 5', 'binds, and binding again replaces';
my $inline;
use Inline CUDA => Config => BUILD_NOISY => 0, HOST_CODE_LANGUAGE => 'C++', PASS_ME_O => \$inline;
use Inline CUDA => 'DATA';
sub result { $_[0]->( { cover => 1 }, my $out = [0] ); $out->[0] }
my @seen = map { result($_) } \&first, \&second;
Inline->bind( CUDA => '__global__ void first(int* out) { *out = 3; }' );
push @seen, result( \&first );
Inline->import( CUDA => '__global__ void first(int* out) { *out = 4; }' );
push @seen, result( \&first );
package Other { Inline->bind( CUDA => '__global__ void first(int* out) { *out = 5; }' ) }
print "@seen ", $inline->isa('Inline::CUDA') && result( \&Other::first );
__DATA__
__CUDA__
__global__ void first(int* out) { *out = 1; }
__global__
void second(int* out) { *out = 2; }
END
};

subtest "the script's folder is on the include path" => sub {
    my $folder = folder;
    for my $value ( 1, 2 ) {
        write_file( "$folder/value.h", "#define VALUE $value\n" );
        is script( $folder, <<'END' ), $value, 'and a change there is noticed';
use Inline CUDA => qq{#include "value.h"\n__global__ void get(int* out) { *out = VALUE; }};
get( { cover => 1 }, my $out = [0] );
print @$out;
END
    }
};

subtest "errors name the script's own lines" => sub {
    like script( folder, <<'END' ), qr/script[.]pl [:(] 5 \b .* widht .* script[.]pl [ ] line [ ] 3/sx, 'of a compile';
use Inline;
Inline->bind( CUDA => <<~'CUDA' );
    __global__ void fill(int* out) {
        *out = widht;
    }
    CUDA
END
    like script( folder, <<'END' ), qr/"two" [ ] at .* script[.]pl [ ] line [ ] 3/x, 'of a call';
use Inline CUDA => '__global__ void take(int n) {}';
take( { cover => 1 }, 'two' );
END
};

subtest 'wrong options' => sub {
    my $folder = folder;
    write_file( "$folder/good.conf", "\xEF\xBB\xBF# Comment\r\n\r\n CXX = $^X \r\nnvcc=\r\n" );
    write_file( "$folder/bad.conf",  "cxx=no-such-compiler\n" );
    write_file( "$folder/odd.conf",  "\nwhat\n" );
    my @lines = split /\n/, script( $folder, <<'END' );
use Inline; use FindBin '$Bin';
for my $options ( [ CXX => '123ccc' ], ( map { [ CONFIGURATION_FILE => "$Bin/$_.conf" ] } qw(absent bad odd good) ),
    [ ROUTE => 'gpu' ], [ ROUTE => 'cpu' ], [ HOST_CODE_LANGUAGE => 'fortran' ], [ NVCC_FLAGS => 1 ], [ NVCCFLAGS => '"' ] ) {
    say eval { Inline->bind( CUDA => '__global__ void k() {}', @$options ); 'bound' } // $@ =~ s/\n//gr;
}
END
    my @causes = (
        'CXX.*123ccc', 'absent.conf cannot', 'no-such-compiler', 'line 2 of',
        '\Abound',     'ROUTE.*gpu',         'HEDDLE_DEVICE',    'fortran',
        'NVCC_FLAGS',  'quote'
    );
    like $lines[$_], qr/$causes[$_]/, $causes[$_] for keys @causes;
};

done_testing;
