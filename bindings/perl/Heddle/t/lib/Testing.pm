package Testing;

# What the tests share.

use v5.28;
use warnings;
use experimental 'signatures';

use Exporter 'import';
use File::Temp ();
use Heddle;
use IPC::Open3 'open3';
use Test::More;

our @EXPORT = qw(child each_device fails folder kernel refused source warnings_of write_file);    ## no critic (ProhibitAutomaticExportation)

my $root = File::Temp->newdir;
$ENV{HEDDLE_CACHE_DIR} ||= "$root/cache";                                                         ## no critic (RequireLocalizedPunctuationVars)

sub source () {
    return <<'END';
struct Tagged { char tag; float4 vector; };
__constant__ int weights[4];
extern "C" {
__global__ void saxpy(float a, const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
__global__ void echo(float f, int i, unsigned u, long long wide, bool flag, double* out) {
    out[0] = f, out[1] = i, out[2] = u, out[3] = double(wide % 1000), out[4] = flag;
}
__global__ void unpack(char before, Tagged tagged, float4 vector, float* out) {
    out[0] = before, out[1] = tagged.tag, out[2] = tagged.vector.x, out[3] = tagged.vector.w, out[4] = vector.w;
}
__global__ void write_then_read(int* first, const int* second, int* seen) {
    first[1] = 42;
    *seen = second == nullptr ? -1 : *(const volatile int*)(second + 1);
}
__global__ void shape(unsigned* out) { out[0] = gridDim.x, out[1] = gridDim.y, out[2] = blockDim.x, out[3] = blockDim.y; }
__global__ void weigh(int* out) { *out = weights[0] + weights[3]; }
__global__ void set(int* out, int value) { *out = value; }
}
END
}

sub kernel ( $device, $name ) {
    state %modules;
    return ( $modules{ $device->id } //= $device->compile( source() ) )->kernel($name);
}

sub each_device ( $name, $test ) {
    for my $kind (qw(cpu gpu)) {
        subtest "$name ($kind)" => sub {
            plan skip_all => 'needs a GPU' if $kind eq 'gpu' && !Heddle::has_gpu();
            $test->( Heddle->device($kind) );
        };
    }
    return;
}

# The code must die with that status, at a line of the test's own file, and mention each of the texts.
sub fails ( $status, $code, @texts ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    my $error   = eval { $code->(); 'It did not die.' } // $@;
    my @lacking = grep { index( "$error", $_ ) < 0 } @texts, " at $0 line ";
    return ok( ref $error && $error->status eq $status && !@lacking, "fails with: @texts" )
        || diag("$error lacks: @lacking");
}

sub refused ( $code, @texts ) {
    local $Test::Builder::Level = $Test::Builder::Level + 1;    ## no critic (ProhibitPackageVars)
    return fails( argument => $code, @texts );
}

sub warnings_of ($code) {
    my $warnings = q{};
    local $SIG{__WARN__} = sub ($text) { $warnings .= $text };
    $code->();
    return $warnings;
}

# A new one each time, with the letters that break tools.
sub folder () {
    state $count;
    my $path = "$root/Program Files ${\ ++$count } Zo\xC3\xAB's \xE6\x95\xB0\xE6\x8D\xAE";
    mkdir $path or die "Cannot make $path: $!\n";
    return $path;
}

sub write_file ( $path, $text ) {
    open my $file, '>:raw', $path or die "Cannot write $path: $!\n";
    print {$file} $text;
    close $file or die "Cannot write $path: $!\n";
    return $path;
}

# Runs the code in a new process, with these variables. Gives all that it printed, and its status unless that is 0.
sub child ( $code, %variables ) {
    local @ENV{ keys %variables } = values %variables;
    delete @ENV{ grep { !defined $variables{$_} } keys %variables };
    my $start   = 'use v5.28; use warnings; alarm 120; use Heddle qw(dot has_gpu kmeans packed sum);';
    my $process = open3( my $input, my $output, undef, $^X, ( map { "-I$_" } @INC ), '-e', "$start $code", source() );
    close $input or die "Cannot start $^X: $!\n";
    my $text = do { local $/ = undef; <$output> // q{} };
    waitpid $process, 0;
    $text = substr $text, 0, 2000;
    return $? ? "$text(status $?)" : $text;
}

1;
