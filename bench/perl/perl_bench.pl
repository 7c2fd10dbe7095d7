# The Perl binding beside the C calls and PDL, and a script's start on each route of Inline::CUDA.
use v5.28;
use warnings;
use experimental 'signatures';

use File::Temp ();
use FindBin '$Bin';
use Heddle qw(dot kmeans packed);
use Inline;
use Inline::CUDA::Command qw(read_file run write_file);
use Inline::CUDA::Machine;
use List::Util 'first';
use Time::HiRes qw(clock_gettime CLOCK_MONOTONIC);

my $FILTER = shift // q{};
my $SAXPY  = <<'END';
__global__ void saxpy(double a, const double* x, double* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
END
my $scratch   = File::Temp->newdir;
my $all_right = 1;

sub wants ($work) { return index( $work, $FILTER ) >= 0 }

sub check ( $is_right, $work ) {
    say "WRONG RESULT: $work" if !$is_right;
    return $all_right &&= $is_right;
}

# The contenders take turns, so that a slow spell hits all alike. `$after` runs off the clock.
sub medians ( $samples, $after, @contenders ) {
    my @times;
    for my $round ( 0 .. $samples ) {
        for my $index ( $round % 2 ? keys @contenders : reverse keys @contenders ) {
            my $start = clock_gettime(CLOCK_MONOTONIC);
            $contenders[$index]->();
            push $times[$index]->@*, clock_gettime(CLOCK_MONOTONIC) - $start if $round > 0;
            $after->() if $after;
        }
    }
    return map {
        ( sort { $a <=> $b } @$_ )[ $samples / 2 ]
    } @times;
}

sub report ( $work, $ours, $peer, $theirs, $verdict ) {
    my @shown
        = map { $_ >= 1 ? sprintf '%.2f s', $_ : $_ >= 1e-3 ? sprintf '%.2f ms', $_ * 1e3 : sprintf '%.2f us', $_ * 1e6 }
        $ours, $theirs;
    return printf "%-48s heddle %10s | %s %10s | %s\n", $work, $shown[0], $peer, $shown[1], $verdict;
}

sub report_ratio ( $work, $ours, $peer, $theirs, $most ) {
    my $verdict = sprintf '%.2fx its time, target at most %sx: %s', $ours / $theirs, $most,
        $ours <= $most * $theirs ? 'met' : 'NOT MET';
    return report( $work, $ours, $peer, $theirs, $verdict );
}

sub open_c_calls ($device) {
    state $is_bound = do {
        my $headers = first { -d } "$Bin/../../include", "$Bin/../../perl/Heddle/native";
        Inline->bind(
            C         => read_file("$Bin/c_calls.c"),
            DIRECTORY => "$scratch",
            INC       => qq{-I"$headers"},
            MYEXTLIB  => Heddle::Native::library()
        );
    };
    return c_open( $device->id, $SAXPY, 32 );
}

sub launch_row ($device) {
    my $work = 'Perl launch on buffers, ' . $device->id;
    return if !wants($work);
    open_c_calls($device);

    # Few enough that a GPU's queue never fills, which would hide the host's share.
    my ( $calls, $samples, $n ) = ( 200, 501, 32 );
    my $saxpy = $device->compile($SAXPY)->kernel('saxpy');
    my ( $x, $y ) = map { $device->upload( [ ($_) x $n ], type => 'float64' ) } 1, 0;
    my ( $ours, $theirs ) = map { $_ / $calls } medians(
        $samples,
        sub { $device->queue->wait },
        sub { $saxpy->launch( { cover => $n }, 2, $x, $y, $n ) for 1 .. $calls },
        sub { c_launches( $calls, $n ) }
    );
    check( !grep( { $_ != 2 * $calls * ( $samples + 1 ) } $y->to_array->@* ), $work );
    my $extra = ( $ours - $theirs ) * 1e6;
    return report( $work, $ours, 'C', $theirs, sprintf '%+.2f us, target at most +1.50 us: %s',
        $extra, $extra <= 1.5 ? 'met' : 'NOT MET' );
}

sub built_in_rows ( $device, $form ) {
    my %works = map { $_ => "Perl $_ of 2^24, $form, " . $device->id } qw(dot k-means);
    return if !grep { wants($_) } values %works;
    return say "$works{dot}: left out, since PDL is not installed" if $form eq 'ndarray' && !eval { require PDL::Lite };
    open_c_calls($device);
    my $n = 2**24;
    srand 1;
    my @strings = map {
        \join q{}, map {
            pack 'f*',
                map { rand() + rand }
                1 .. 4096
        } 1 .. $n / 4096
    } 1, 2;
    my @arrays = map { packed( float32 => $_ ) } @strings;
    if ( $form eq 'ndarray' ) {
        @arrays  = map { $device->upload($_)->download( PDL->zeroes( PDL::float(), $n ) ) } @arrays;
        @strings = map { $_->get_dataref } @arrays;
    }
    my ( $ours, $theirs, $inner );
    if ( wants( $works{dot} ) ) {
        my @contenders = (
            sub { $ours   = dot( @arrays, on => $device ) },
            sub { $theirs = c_dot( $strings[0]->$*, $strings[1]->$*, $n ) }
        );
        my @times = medians( 101, undef, @contenders );
        check( $ours == $theirs && abs( $ours / $n - 1 ) < 0.01, $works{dot} );
        report_ratio( $works{dot}, $times[0], 'C', $times[1], 1.05 );
    }
    if ( wants( $works{dot} ) && $form eq 'ndarray' && !$device->is_gpu ) {
        my @times = medians( 21, undef, sub { $ours = dot(@arrays) },
            sub { $inner = $arrays[0]->inner( $arrays[1] )->sclr } );
        check( abs( $ours / $inner - 1 ) < 0.05, $works{dot} );
        report_ratio( $works{dot}, $times[0], q{PDL's inner}, $times[1], 1 );
    }
    if ( wants( $works{'k-means'} ) ) {
        my @times = medians(
            31, undef,
            sub { $ours   = kmeans( $arrays[0], k => 5, on => $device )->inertia },
            sub { $theirs = c_kmeans( $strings[0]->$*, $n, 5 ) }
        );
        check( $ours == $theirs, $works{'k-means'} );
        report_ratio( $works{'k-means'}, $times[0], 'C', $times[1], 1.05 );
    }
    return;
}

# Each script adds 2 * (1, 2, 3) to (10, 20, 30), and prints the last.
sub script_rows () {
    my $work = 'Perl kernel-only script';
    return if !wants("$work, first run") && !wants("$work, later runs");
    return say "$work: left out, since its peer needs a GPU and nvcc"
        if !Heddle::has_gpu() || !( () = Inline::CUDA::Machine::nvcc( { NVCC => [] } ) );
    write_file( "$scratch/kernels.pl", "use Inline CUDA => <<'CUDA';\n${SAXPY}CUDA\n" . <<'END' );
my @y = ( 10, 20, 30 );
saxpy( { cover => 3 }, 2, [ 1, 2, 3 ], \@y, 3 );
print $y[-1];
END
    write_file( "$scratch/nvcc.pl", "use Inline CUDA => <<'CUDA', ROUTE => 'nvcc';\n$SAXPY" . <<'END' );
double last() {
    double host[] = {1, 2, 3, 10, 20, 30}, *both;
    cudaMalloc(&both, sizeof host);
    cudaMemcpy(both, host, sizeof host, cudaMemcpyHostToDevice);
    saxpy<<<1, 256>>>(2, both, both + 3, 3);
    cudaMemcpy(host, both, sizeof host, cudaMemcpyDeviceToHost);
    return host[5];
}
CUDA
print &last();
END
    for my $is_first ( 1, 0 ) {
        my $row       = $work . ( $is_first ? ', first run' : ', later runs' );
        my $contender = sub ($name) {
            my $caches = $is_first ? File::Temp->newdir( DIR => "$scratch" ) : $scratch;
            local @ENV{qw(PERL_INLINE_DIRECTORY HEDDLE_CACHE_DIR CUDA_CACHE_PATH)} = ("$caches") x 3;
            return check( ( run( $^X, "$scratch/$name.pl" ) )[1] eq '36', $row );
        };
        my @times = medians( $is_first ? 3 : 9, undef, sub { $contender->('kernels') }, sub { $contender->('nvcc') } );
        report_ratio( $row, $times[0], 'nvcc', $times[1], $is_first ? 0.1 : 1 );
    }
    return;
}

STDOUT->autoflush;
script_rows();
for my $device ( Heddle->device('cpu'), Heddle::has_gpu() ? Heddle->device('gpu') : () ) {
    launch_row($device);
    built_in_rows( $device, $_ ) for 'packed', 'ndarray';
}
exit !$all_right;
