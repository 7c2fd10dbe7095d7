package Inline::CUDA::Cpu;

# The route with no GPU: Heddle's Clang compiles the host code, over Heddle's CUDA runtime for the CPU.

use v5.28;
use warnings;
use experimental 'signatures';

use parent 'Inline::CUDA::Builder';

use DynaLoader ();
use File::Basename 'dirname';
use Heddle::Error;
use Inline::CUDA::Command 'run';
use Inline::CUDA::Machine;

sub _beside_heddle ($name) {
    return dirname( Heddle::Native::library() ) . "/$name";
}

# Messages from kernels have the script's lines.
sub identity ($self) {
    return $ENV{HEDDLE_CHECK}, $self->{source}{line}, $self->programs;
}

sub programs ($self) {
    return map { _beside_heddle($_) } qw(libheddle-cpu.so libheddle-cudart.so);
}

sub before_loading ($self) {
    DynaLoader::dl_load_file( _beside_heddle('libheddle-cudart.so'), 0 )
        or Heddle::Error::fail(
        no_compiler => q{Heddle's CUDA runtime for the CPU cannot be loaded: } . DynaLoader::dl_error() );
    return;
}

# Gives the files that were read.
sub build ( $self, $folder ) {
    my $options = $self->{options};
    my @linker  = Inline::CUDA::Machine::compiler($options);

    # Clang would take the newest GCC, even one with no C++ library.
    my ( undef, $libgcc ) = run( @linker, '-print-libgcc-file-name' );
    my @flags = ( '-Wno-duplicate-decl-specifier', $libgcc =~ m{\A(.+)/libgcc[.]a$} ? "--gcc-install-dir=$1" : () );

    # Heddle's headers need C++14. Clang's OpenMP has a library of its own, and without it each region has one thread.
    push @flags, grep { !/\A (?: -fopenmp | -std=\w+[+][+](?:98|03|0x|11) ) \z/x } $self->compile_flags;
    push @flags, '-ffp-contract=off' if grep { $_ eq '--fmad=false' } $options->arithmetic_flags;
    $self->note("Heddle's Clang: @flags\n");
    my $report = Heddle->compile_host_code(
        "$folder/glue.cu", "$folder/glue.o",
        flags => \@flags,
        name  => $self->{inline}{API}{script}
    );
    utf8::encode($_) for $report->{log}, $report->{files}->@*;
    $self->note_log( $report->{log} );
    $self->run_step( 'Linking', @linker, '-shared', '-o', "$folder/library", "$folder/glue.o",
        _beside_heddle('libheddle-cudart.so'),
        $self->link_flags );
    return $report->{files}->@*;
}

1;
