package Inline::CUDA::Nvcc;

# The route for a GPU. nvcc gives its arguments to a shell, so paths reach the C++ compiler in files instead.

use v5.28;
use warnings;
use experimental 'signatures';

use parent 'Inline::CUDA::Builder';

use Cwd 'getcwd';
use File::Basename 'fileparse';
use Inline::CUDA::Command qw(read_file write_file);
use Inline::CUDA::Machine;
use List::Util 'uniq';

# Not the source's line, or each edit of the Perl above it would cost a slow build.
sub identity ($self) {
    return @ENV{qw(NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS NVCC_CCBIN)}, $self->programs;
}

sub programs ($self) {
    return ( Inline::CUDA::Machine::nvcc( $self->{options} ) )[0];
}

sub heading ($self) {
    return read_file( __FILE__ =~ s/Nvcc[.]pm\z/before_cuda_13.h/r ) // die "Inline::CUDA is not installed whole: $!\n";
}

# Gives the files that were read.
sub build ( $self, $folder ) {
    my $home = getcwd();
    chdir $folder or die "Cannot enter $folder: $!\n";
    my @files = eval { local $ENV{TMPDIR} = q{.}; $self->_build_here };
    my $error = $@;
    chdir $home or die "Cannot return to $home: $!\n";
    die $error if $error;    ## no critic (RequireCarping)
    return @files;
}

sub _build_here ($self) {
    my $options = $self->{options};
    my @nvcc    = Inline::CUDA::Machine::nvcc($options);
    my @host    = $options->{CXX}->@* ? ( '-ccbin', $options->{CXX}[0] ) : ();
    my ( undef, @host_flags ) = $options->{CXX}->@*;

    # nvcc's own front end must know the standard too.
    my @flags     = ( @host_flags, $self->compile_flags );
    my @standards = map { s/gnu/c/r } grep { /\A-std=/ } @flags;
    my @compiling = (
        'Compiling', @nvcc, @host, _in_file( 'compile', grep { !/\A-std=/ } @flags ),
        @standards,
        $options->words('NVCCFLAGS'),
        qw(--keep -c glue.cu -o glue.o)
    );
    $self->run_step(@compiling) if $self->_add_missing_returns( $self->run_step(@compiling) );

    # Only what nvcc knows for a library comes after the object, where the linker needs it.
    my @words = map { /\A[^-]/ && -f ? _as_library($_) : $_ } $self->link_flags;
    $self->run_step(
        'Linking', ( $options->{NVLD}->@* ? $options->{NVLD}->@* : @nvcc ),
        @host,
        _in_file( 'link', grep { !/\A-l/ } @words ),
        $options->words('NVLDFLAGS'),
        qw(-shared -o library glue.o),
        grep { /\A-l/ } @words
    );
    return uniq map { _headers_in($_) } glob '*.ii';
}

# g++ lets a function with no return run on into the next one. Old scripts have them, and get zero, as on the CPU.
sub _add_missing_returns ( $self, $log ) {
    my $source = $self->{source};
    my @ends   = $log =~ /^ \Q$source->{file}\E : (\d+) : \d+ : [ ] warning: [ ] no [ ] return [ ] statement/gmx;
    my ( $placed, $glue ) = ( $source->placed_text, read_file('glue.cu') );
    my @lines  = split /^/m, $placed;
    my @places = map { $_ - $source->{line} + 1 } uniq @ends;

    # The warning has no column to trust, so the brace must be the line's only one.
    return 0 if !@places || grep { ( $lines[$_] // q{} ) !~ /\A [^{}\/"]* [}] [^{}]* \z/x } @places;
    s/[}]/return {}; }/ for @lines[@places];
    write_file( 'glue.cu', $glue =~ s/\Q$placed\E/join q{}, @lines/er );
    return 1;
}

sub _as_library ($path) {
    my ( $name, $folder ) = fileparse($path);
    return ( "-L$folder", '-Xlinker', "-rpath=$folder", "-l:$name" );
}

sub _in_file ( $name, @words ) {
    write_file( "$name.flags", join q{}, map { s/([\s'"\\])/\\$1/agr . "\n" } @words );
    return ( '-Xcompiler', "\@$name.flags" );
}

# The preprocessor marks each file that it enters with a 1.
sub _headers_in ($preprocessed) {
    return map { s/\\(.)/$1/gr } read_file($preprocessed) =~ m{^ [#] [ ] \d+ [ ] "(/.*)" [ ] 1 \b}gmx;
}

1;
