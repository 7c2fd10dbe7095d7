package Inline::CUDA::Options;

# The options that concern compilers, as lists of words. Inline::C reads those that concern the glue.

use v5.28;
use warnings;
use experimental 'signatures';

use File::Spec;
use Heddle::Error 'refuse';
use Inline::CUDA::Command qw(find_program read_file);

my @TOOLS = qw(CC CXX LD NVCC NVLD);
my @PATHS = qw(INC LIBS MYEXTLIB);
my @FLAGS = qw(CCFLAGS CCFLAGSEX CPPFLAGS OPTIMIZE LDDLFLAGS LDDLFLAGSEX LDFLAGSEX NVCCFLAGS NVLDFLAGS);

my %LONG_NAMES
    = ( '--define-macro' => '-D', '--undefine-macro' => '-U', '--include-path' => '-I', '--pre-include' => '-include' );
my $TAKES_VALUE = join q{|},
    qw(arch code gencode gpu-architecture gpu-code generate-code Xcompiler compiler-options Xptxas
    ptxas-options maxrregcount fmad ftz prec-div prec-sqrt rdc ccbin compiler-bindir std);
my $NVCCS_OWN
    = qr/\A --? (?: (?:$TAKES_VALUE)= | use_fast_math | lineinfo | G\z | expt- | extended-lambda | allow-unsupported
    | forward-unknown | Wno-deprecated-gpu )/x;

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
    $self->{$_} = [ _joined( map { _words($_) } _items( $options{$_} ) ) ]      for @FLAGS;
    $self->{$_} = [ _joined( map { _path_words($_) } _items( $options{$_} ) ) ] for @PATHS;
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

# As bytes, the way in which Perl gives a path to the system.
sub _items ($value) {
    my @items = map { "$_" } grep { defined } ref $value eq 'ARRAY' ? @$value : $value;
    utf8::encode($_) for grep { utf8::is_utf8($_) } @items;
    return grep               { /\S/a } @items;
}

sub _words ($text) {
    require Text::ParseWords;
    my @words = Text::ParseWords::shellwords($text) or refuse("An option has a quote that is never closed: $text");
    return @words;
}

# Scripts write such paths both with quotes and without, so one that exists is taken as it stands.
sub _path_words ($text) {
    my $exists = sub ($word) { $word !~ /\n/ && -e $word =~ s/\A-[IL]//r };
    my @parts  = $exists->($text) ? $text : split /\s+(?=-)/a, $text =~ s/\A\s+|\s+\z//agr;
    return _words($text) if grep { /["']/ && !$exists->($_) } @parts;
    return map                   { $exists->($_) ? $_ : _words($_) } @parts;
}

# Makes one word of a flag and its value, and makes paths absolute, since compilers run in another folder.
sub _joined (@words) {
    my @joined;
    while ( defined( my $word = shift @words ) ) {
        $word = $LONG_NAMES{$1} . $2 if $word =~ /\A (--[a-z-]+) =? (.*) \z/sx && $LONG_NAMES{$1};
        $word .= shift(@words) // q{}            if $word =~ /\A -(?: [DUIL] | isystem | include ) \z/x;
        $word .= q{=} . ( shift(@words) // q{} ) if $word =~ /\A --? $TAKES_VALUE \z/x;
        my ( $flag, $path ) = $word =~ /\A ( -[IL] | -isystem | -include | (?!-) ) (.+) \z/sx;
        push @joined, defined $path && -e $path ? $flag . File::Spec->rel2abs($path) : $word;
    }
    return @joined;
}

# Scripts give nvcc's flags and the host compiler's under either option. Afterwards NVCCFLAGS has only nvcc's own.
sub _sort_nvcc_flags ($self) {
    my @nvcc = $self->words('NVCCFLAGS');
    for my $name (qw(CCFLAGS CCFLAGSEX)) {
        push @nvcc, grep { /$NVCCS_OWN/ } $self->words($name);
        $self->{$name} = [ grep { !/$NVCCS_OWN/ } $self->words($name) ];
    }
    $self->{NVCCFLAGS} = [];
    for my $flag (@nvcc) {
        if ( my ($for_host) = $flag =~ /\A (?:-Xcompiler|--compiler-options) = (.*)/sx ) {
            push $self->{CCFLAGSEX}->@*, _joined( split /[, ]/, $for_host );
        }
        elsif ( my ( $prefix, $list ) = $flag =~ /\A ( -[DUI] | -include | -isystem | --?std= ) (.+)/sx ) {
            push $self->{CCFLAGSEX}->@*,
                _joined( map { ( $prefix =~ s/--/-/r ) . $_ } -e $list ? $list : split /,(?![^(]*[)])/, $list );
        }
        else {
            push $self->{NVCCFLAGS}->@*, $flag;
        }
    }
    return;
}

sub _tool ( $name, $value ) {
    my ($text) = _items($value) or return [];
    my ( $program, @flags ) = find_program($text) ? $text : _words($text);
    return [ find_program($program) // refuse(qq{$name names "$text", but there is no such program.}), @flags ];
}

sub _take_compiler_folder ( $self, $place ) {
    ($place) = _items($place) or return;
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
