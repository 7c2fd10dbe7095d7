use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Scripts;
use Test::More;

use Heddle ();

each_host_route 'host functions launch kernels',
    runs => 1,
    sub ( $route, $folder ) {
    write_file( "$folder/kernels.cuh", <<'END' );
#define LAUNCH(kernel, n, ...) kernel<<<((n) + 63) / 64, 64>>>(__VA_ARGS__)
__constant__ float gain[2];
__device__ int calls;
struct Span { float* data; int n; };
template <class F> __global__ void each(Span span, F f) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < span.n) span.data[i] = f(span.data[i]);
}
struct Root { __device__ float operator()(float x) const { return gain[1] * std::sqrt(x) + std::erf(x - x); } };
END
    is script( $folder, "use Inline CUDA => Config => ROUTE => '$route';"
            . <<'END' ), "9 1 cudaSuccess 1 0 1 1 $route", 'and get the numbers';

use Inline CUDA => <<'CUDA';
#include <fstream>
#include <random>
#include <stdexcept>
#include <vector>
#include "kernels.cuh"
using namespace std;
__global__
void count(int by) { atomicAdd(&calls, by); }
static __global__ void total(const float* x, int n, bool negate, double* out) {
    extern __shared__ float part[];
    part[threadIdx.x] = threadIdx.x < n ? x[threadIdx.x] : 0;
    __syncthreads();
    for (int i = 0; threadIdx.x == 0 && i < blockDim.x; ++i) *out += negate ? -part[i] : part[i];
}
class Scope { public: int size() { return 1; } };
double sum_of_roots(AV* values) {
    vector<float> host;
    for (int i = 0; i <= av_len(values); ++i) host.push_back(SvNV(*av_fetch(values, i, 0)));
    const float gains[2] = {0, 1.5f};
    Span span{nullptr, int(host.size())};
    double* sum;
    cudaMalloc(&span.data, span.n * sizeof(float));
    cudaMallocManaged(&sum, sizeof *sum);
    cudaMemset(sum, 0, sizeof *sum);
    cudaMemcpyToSymbol(gain, gains, sizeof gains);
    cudaMemcpy(span.data, host.data(), span.n * sizeof(float), cudaMemcpyHostToDevice);
    LAUNCH(each, span.n, span, Root());
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    total<<<1, 32, 32 * sizeof(float), stream>>>(span.data, min(span.n, 32), false, sum);
    cudaStreamSynchronize(stream);
    try { throw runtime_error("caught"); } catch (const exception&) { cudaFree(span.data); }
    return *sum;
}
extern "C" int counted() {
    int result;
    count<<<1, 1>>>(1);
    cudaMemcpyFromSymbol(&result, calls, sizeof result);
    return result;
}
void report() {
    Inline_Stack_Vars;
    Inline_Stack_Reset;
    Inline_Stack_Push(sv_2mortal(newSVpv(cudaGetErrorName(cudaGetLastError()), 0)));
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    Inline_Stack_Push(sv_2mortal(newSViv(properties.maxThreadsPerBlock == 1024)));
    Inline_Stack_Push(sv_2mortal(newSViv(properties.computeMode)));
    cudaEvent_t start, end;
    float milliseconds = -1;
    cudaEventCreate(&start), cudaEventCreate(&end), cudaEventRecord(start), cudaEventRecord(end);
    cudaEventSynchronize(end), cudaEventElapsedTime(&milliseconds, start, end);
    Inline_Stack_Push(sv_2mortal(newSViv(milliseconds >= 0)));
    Inline_Stack_Done;
}
CUDA
my $child = fork || exit( counted() == 1 ? 0 : 1 );
waitpid $child, 0;
print join ' ', sum_of_roots( [ 1, 4, 9 ] ), counted(), report(), $? == 0 && !defined &count && !defined &size, Inline::CUDA->route;
END
    };

each_host_route 'options reach the compilers, and the cache sees each change' => sub ( $route, $folder ) {
    my $other = folder;
    write_file( "$other/extra.c", "int extra(void) { return 500; }\n" );
    is system( 'cc', '-fPIC', '-c', "$other/extra.c", '-o', "$other/extra.o" )
        || system( 'ar', 'rc', "$other/libextra.a", "$other/extra.o" ), 0, 'a library';
    my $run = sub ( $define, %variables ) {
        return script(
            $folder, "use Inline CUDA => Config => ROUTE => '$route', NVCCFLAGS => '-D OPTION=$define';"
                . <<'END', OTHER => $other, %variables );

use Inline CUDA => <<'CUDA', INC => "-I$ENV{OTHER}", LIBS => "-L$ENV{OTHER} -lextra", PREFIX => 'my_', BOOT => 'booted = 6000;';
#include <the value.h>
#include "beside.h"
#include <angled.h>
extern "C" int extra();
int booted;
int my_get() { return booted + extra() + OPTION + VALUE + BESIDE + ANGLED; }
CUDA
print get();
END
    };
    write_file( "$other/the value.h", "#define VALUE 1\n" );
    write_file( "$folder/$_.h",       "#define \U$_\E 0\n" ) for qw(beside angled);
    is $run->(10), 6511, 'at first';
    unlike $run->( 10, PERL_INLINE_BUILD_NOISY => 1 ), qr/glue/, 'a later run builds nothing';
    write_file( "$folder/beside.h", "#define BESIDE 1\n" );
    is $run->(10), 6512, 'a header beside the script';
    return if $route ne 'cpu';
    write_file( "$other/the value.h", "#define VALUE 2\n" );
    is $run->(10), 6513, 'one in an include folder';
    write_file( "$other/angled.h", "#define ANGLED 1\n" );
    is $run->(10), 6514, 'a new one that hides another';
    is $run->(20), 6524, 'an option';
};

each_host_route "errors name the script's own lines" => sub ( $route, $folder ) {
    like script( $folder, "use Inline CUDA => Config => ROUTE => '$route';"
            . <<'END' ), qr/failed: .* script[.]pl [:(] 5 \b .* widht/x, 'of a compile';

use Inline CUDA => <<'CUDA';
int area() {
    return widht;
}
CUDA
END
};

subtest 'sources and options as scripts have them' => sub {
    my $folder = folder;
    mkdir "$folder/sub" or die "Cannot make a folder: $!\n";
    write_file( "$folder/sub/three.h", "#define THREE 3\n" );
    write_file( "$folder/sub/file.cu", qq{#include "three.h"\nint line() { return __LINE__ * 10 + THREE; }\n} );
    is script( $folder, <<'END' ), '4 12 1.5 1 1 23', 'bind';
use Inline; use FindBin '$Bin';
chdir $Bin;
{
    local *STDOUT;
    open STDOUT, '>', \my $captured;
    Inline->bind( cuda => <<'CUDA', ROUTE => 'cpu', NVCCFLAGS => '-std=c++11 -DN=1,X=2', CCFLAGSEX => '-arch sm_75 -fopenmp' );
#include <cuda_fp16.h>
#include <omp.h>
#define MAKE(name) __global__ void name(__half* p) { *p = *p + *p; }
#define n 4 // Not __device__.
MAKE(twice)
int four(void) { return n; }
#if 0
int gone() { return 0; }
#endif
__host__ __device__
int both(int a) { return a * 10 + X; }
double doubled(double x) {
    __half* p;
    cudaMallocManaged(&p, 2);
    *p = __float2half(x);
    twice<<<N, 1>>>(p);
    cudaDeviceSynchronize();
    return __half2float(*p);
}
int threads() { return omp_get_num_threads(); }
__device__ int state = 1;
int after_reset() {
    int value = 2;
    cudaMemcpyToSymbol(state, &value, sizeof value);
    cudaDeviceReset();
    cudaMemcpyFromSymbol(&value, state, sizeof value);
    return value;
}
CUDA
}
Inline->bind( CUDA => 'sub/file.cu', ROUTE => 'cpu', USING => 'ParseRegExp' );
print join ' ', four(), both(1), doubled(0.75), threads(), after_reset(), line();
END
};

subtest 'a host function that Perl cannot call is named' => sub {
    like script(
        folder,
        q{use Inline; Inline->bind( CUDA => '__global__ void k() {} void run(int* p) { k<<<1, 1>>>(); }', ROUTE => 'auto' )},
        HEDDLE_DEVICE => 'cpu'
        ),
        qr/functions [ ] [(]run[)] .* typemap .* [(]status [ ] [1-9]/sx, 'and the script fails';
};

subtest 'what a GPU refuses, the CPU refuses' => sub {
    my $output = script( folder, <<'END', HEDDLE_CHECK => 1 );
use Inline CUDA => <<'CUDA';
__global__ void fill(int* out, int n) { out[threadIdx.x] = n; }
__global__ void insist(int n) { assert(n > 0); }
void say_name(int code) { printf("%s ", cudaGetErrorName(cudaError_t(code))); fflush(stdout); }
void misbehave() {
    int host[2], *device;
    cudaMalloc(&device, sizeof(int));
    say_name(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
    say_name(cudaMemcpy(host, host + 1, sizeof(int), cudaMemcpyHostToDevice));
    say_name(cudaFree(host));
    say_name(cudaSetDevice(1));
    say_name(cudaMalloc((void**)host, size_t(1) << 60));
    cudaGetLastError();
    fill<<<1, 2048>>>(device, 1);
    say_name(cudaGetLastError());
    fill<<<1, 2>>>(device, 1);
    say_name(cudaDeviceSynchronize());
    insist<<<1, 1>>>(0);
    say_name(cudaFree(device));
    say_name(cudaDeviceSynchronize());
}
int forgetful() { say_name(0); }
CUDA
misbehave();
print forgetful();
END
    is_deeply [ $output =~ /cuda(?:Error)?([A-Z]\w+) /g ],
        [
        ('InvalidValue') x 3,
        qw(InvalidDevice MemoryAllocation InvalidConfiguration),
        ('LaunchFailure') x 2,
        ('Success') x 2
        ],
        'by its code';
    like $output, qr/\A .* script[.]pl:23: .* return .* 1024 .* script[.]pl:3\b .* n [ ] > [ ] 0 .* [ ] 0 \z/sx,
        'and in words';
};

each_host_route 'a function with no return gives zero', sub ( $route, $folder ) {
    like script( $folder, "use Inline CUDA => Config => ROUTE => '$route';" . <<'END' ),
use Inline CUDA => <<'CUDA';
int greet() {
    printf("hello ");
    fflush(stdout);
}  // No return.
CUDA
print greet();
END
        qr/script[.]pl:6: .* return .* hello [ ] 0 \z/sx, 'after a warning';
};

subtest 'what the CPU cannot run is named' => sub {
    my $output = script( folder, <<'END' );
use Inline;
say eval { Inline->bind( CUDA => "$_ int f() { return 0; }", ROUTE => 'cpu' ) } // $@->message
    for '__managed__ int shared;', 'void g() { cudaGraphCreate(0, 0); }';
say eval { Inline->bind( CUDA => 'int f() { return 0; }', ROUTE => 'cpu', CCFLAGSEX => '-fbogus' ) } // $@->message;
END
    like $output, qr/__managed__ .* cudaGraphCreate .* nvcc .* -fbogus/sx, 'with the cause';
};

subtest 'the route follows the machine' => sub {
    my $script   = q{use Inline CUDA => 'int seven() { return 7; }'; print seven(), Inline::CUDA->route};
    my $has_both = Heddle->device->is_gpu && Inline::CUDA::Machine::nvcc( { NVCC => [] } );
    like script( folder, $script ), $has_both ? qr/\A7nvcc\z/ : qr/7cpu\z/, 'and tells itself';
};

done_testing;
