package Inline::CUDA::Machine;

# Which route host code takes here, and the programs that it needs.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Error 'refuse';
use Inline::CUDA::Command qw(find_program read_file run write_file);

sub nvcc ($options) {
    my $home     = $ENV{CUDA_HOME}        || $ENV{CUDA_PATH};
    my @toolkits = map { "$_/bin" } $home || ( '/usr/local/cuda', '/opt/cuda' );
    return $options->{NVCC}->@* ? $options->{NVCC}->@* : find_program( 'nvcc', @toolkits ) // ();
}

sub compiler ($options) {
    return $options->{CXX}->@* if $options->{CXX}->@*;
    return find_program('g++') // find_program('c++')
        // refuse( 'Host code needs a C++ compiler, for its headers and to link, but there is no g++ on the path. '
            . 'Install it, or set CXX.' );
}

# Another process asks, since a script that has started the GPU's driver cannot use it in the children that it forks.
# That takes a third of a second where there is a GPU, so a yes is kept for as long as the devices stay.
sub _has_gpu ($folder) {
    require Sys::Hostname;
    my @devices = glob '/dev/nvidia[0-9]* /dev/dx[g]';
    my $machine = join "\n", Sys::Hostname::hostname(), @devices,
        map { $_ // 'unset' } @ENV{qw(CUDA_VISIBLE_DEVICES HEDDLE_DEVICE HEDDLE_CHECK HEDDLE_PLAN LD_LIBRARY_PATH)};
    my $stamp = "$folder/cuda-has-gpu";
    return 1 if @devices && ( read_file($stamp) // q{} ) eq $machine;
    local $ENV{PERL5OPT}     = q{};
    local $ENV{HEDDLE_TRACE} = q{};
    my ( $has_answered, $answer ) = run( $^X, ( map { "-I$_" } grep { !ref } @INC ),
        '-MHeddle', '-e', 'print eval { Heddle->device->kind } // $@->message' );
    refuse($answer) if !$has_answered || $answer !~ /[cg]pu\z/;
    return 0        if $answer                   =~ /cpu\z/;
    write_file( $stamp, $machine );
    return 1;
}

# Gives the route, the reason, and perhaps a warning.
sub route_for_host_code ( $options, $folder ) {
    my $asked = $options->{ROUTE};
    return ( 'cpu', 'ROUTE asks for it' ) if $asked eq 'cpu';
    return ( 'cpu', 'there is no GPU, or HEDDLE_DEVICE or HEDDLE_CHECK asks for the CPU' )
        if $asked eq 'auto' && !_has_gpu($folder);
    return ( 'nvcc', $asked eq 'nvcc' ? 'ROUTE asks for it' : 'there are a GPU and nvcc' ) if () = nvcc($options);
    my $absence = 'nvcc is neither on the path nor in CUDA_HOME, which by default is /usr/local/cuda';
    refuse("Host code needs nvcc to run on a GPU, but $absence. Install the CUDA toolkit, or set NVCC.")
        if $asked eq 'nvcc' || ( $ENV{HEDDLE_DEVICE} // q{} ) =~ /\Agpu/;
    return ( 'cpu', 'there is no nvcc', "There is a GPU, but $absence, so host code and its kernels run on the CPU." );
}

1;
