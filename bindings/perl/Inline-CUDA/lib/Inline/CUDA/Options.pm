package Inline::CUDA::Options;

# The options that concern compilers, as lists of words. Inline::C reads those that concern the glue.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Error 'refuse';
use Inline::CUDA::Command qw(find_program read_file);
use Inline::CUDA::Words   qw(is_for_nvcc items_of joined path_words shell_words);

my @TOOLS = qw(CC CXX LD NVCC NVLD);
my @PATHS = qw(INC LIBS MYEXTLIB);
my @FLAGS = qw(CCFLAGS CCFLAGSEX CPPFLAGS OPTIMIZE LDDLFLAGS LDDLFLAGSEX LDFLAGSEX NVCCFLAGS NVLDFLAGS);

# Takes its own out of `$given`.
sub new ( $class, $inline, $given ) {
    my %options = ( _configuration( delete $given->{CONFIGURATION_FILE} ), %$given );
    delete $given->@{ @TOOLS, @PATHS, @FLAGS, qw(HOST_COMPILER_BINDIR HOST_CODE_LANGUAGE PASS_ME_O ROUTE) };
    my $self = bless { ROUTE => lc( $options{ROUTE} // 'auto' ) }, $class;
    refuse(qq{Expected auto, kernels, nvcc or cpu for ROUTE, but received "$options{ROUTE}".})
        if $self->{ROUTE} !~ /\A (?:auto|kernels|nvcc|cpu) \z/x;

    # CUDA is C++ in either case.
    refuse(qq{Expected c or c++ for HOST_CODE_LANGUAGE, but received "$options{HOST_CODE_LANGUAGE}".})
        if ( $options{HOST_CODE_LANGUAGE} // 'c' ) !~ /\A (?:c|cpp|c[+][+]) \z/xi;
    $self->{$_} = [ joined( map { shell_words($_) } items_of( $options{$_} ) ) ] for @FLAGS;
    $self->{$_} = [ joined( map { path_words($_) } items_of( $options{$_} ) ) ]  for @PATHS;
    $self->_sort_nvcc_flags;
    $self->{$_} = _tool( $_, $options{$_} ) for @TOOLS;
    $self->_take_compiler_folder( $options{HOST_COMPILER_BINDIR} );
    $self->{is_noisy} = $ENV{PERL_INLINE_BUILD_NOISY} // $inline->{CONFIG}{BUILD_NOISY};

    if ( defined $options{PASS_ME_O} ) {
        refuse('Expected a reference to a scalar for PASS_ME_O.')
            if ref( $options{PASS_ME_O} ) !~ /\A (?:SCALAR|REF) \z/x;
        $options{PASS_ME_O}->$* = $inline;
    }
    return $self;
}

sub _configuration ($path) {
    return if ( $path // q{} ) !~ /\S/;
    my $text = read_file($path) // refuse("The CONFIGURATION_FILE $path cannot be read: $!.");
    my ( %options, $number );
    for my $line ( split /\r\n?|\n/, $text =~ s/\A\xEF\xBB\xBF//r ) {
        $number++;
        $line =~ s/(?<!\S)[#].*//a;
        next if $line !~ /\S/a;
        my ( $key, $value ) = $line =~ /\A \s* ([\w-]+) \s* = \s* (.*?) \s* \z/ax
            or refuse("Expected KEY=VALUE in line $number of the CONFIGURATION_FILE $path.");
        $options{ uc $key } = $value if length $value;
    }
    return %options;
}

# Scripts give nvcc's flags and the host compiler's under either option. Afterwards NVCCFLAGS has only nvcc's own.
sub _sort_nvcc_flags ($self) {
    my @nvcc = $self->words('NVCCFLAGS');
    for my $name (qw(CCFLAGS CCFLAGSEX)) {
        push @nvcc, grep { is_for_nvcc($_) } $self->words($name);
        $self->{$name} = [ grep { !is_for_nvcc($_) } $self->words($name) ];
    }
    $self->{NVCCFLAGS} = [];
    for my $flag (@nvcc) {
        if ( my ($for_host) = $flag =~ /\A (?:-Xcompiler|--compiler-options) = (.*)/sx ) {
            push $self->{CCFLAGSEX}->@*, joined( split /[, ]/, $for_host );
        }
        elsif ( my ( $prefix, $list ) = $flag =~ /\A ( -[DUI] | -include | -isystem | --?std= ) (.+)/sx ) {
            push $self->{CCFLAGSEX}->@*,
                joined( map { ( $prefix =~ s/--/-/r ) . $_ } -e $list ? $list : split /,(?![^(]*[)])/, $list );
        }
        else {
            push $self->{NVCCFLAGS}->@*, $flag;
        }
    }
    return;
}

sub _tool ( $name, $value ) {
    my ($text) = items_of($value) or return [];
    my ( $program, @flags ) = find_program($text) ? $text : shell_words($text);
    return [ find_program($program) // refuse(qq{$name names "$text", but there is no such program.}), @flags ];
}

sub _take_compiler_folder ( $self, $place ) {
    ($place) = items_of($place) or return;
    my $compiler = -d $place ? find_program("$place/g++") : find_program($place);
    refuse(qq{HOST_COMPILER_BINDIR names "$place", but there is no g++ there.})
        if !$compiler && ( !-d $place || !$self->{CXX}->@* );
    $self->{CXX} = [$compiler] if !$self->{CXX}->@*;
    return;
}

sub words ( $self, @names ) {
    return map { $self->{$_}->@* } @names;
}

sub compiler_flags ($self) {
    return $self->words(qw(OPTIMIZE CCFLAGS CCFLAGSEX CPPFLAGS INC));
}

# Those of nvcc's flags that change what a kernel computes.
sub arithmetic_flags ($self) {
    return map { s/\A-+/--/r }
        grep { /\A --? (?: (?:fmad|ftz|prec-div|prec-sqrt)= | use_fast_math )/x } $self->words('NVCCFLAGS');
}

1;
