package Inline::CUDA::Words;

# The text of an option as a compiler's arguments, which no shell will split.

use v5.28;
use warnings;
use experimental 'signatures';

use Exporter 'import';
use File::Spec;
use Heddle::Error 'refuse';

our @EXPORT_OK = qw(is_for_nvcc items_of joined path_words shell_words);

my %LONG_NAMES
    = ( '--define-macro' => '-D', '--undefine-macro' => '-U', '--include-path' => '-I', '--pre-include' => '-include' );
my $TAKES_VALUE = join q{|},
    qw(arch code gencode gpu-architecture gpu-code generate-code Xcompiler compiler-options Xptxas
    ptxas-options maxrregcount fmad ftz prec-div prec-sqrt rdc ccbin compiler-bindir std);
my $NVCCS_OWN
    = qr/\A --? (?: (?:$TAKES_VALUE)= | use_fast_math | lineinfo | G\z | expt- | extended-lambda | allow-unsupported
    | forward-unknown | Wno-deprecated-gpu )/x;

# As bytes, the way in which Perl gives a path to the system.
sub items_of ($value) {
    my @items = map { "$_" } grep { defined } ref $value eq 'ARRAY' ? @$value : $value;
    utf8::encode($_) for grep { utf8::is_utf8($_) } @items;
    return grep               { /\S/a } @items;
}

sub shell_words ($text) {
    require Text::ParseWords;
    my @words = Text::ParseWords::shellwords($text) or refuse("An option has a quote that is never closed: $text");
    return @words;
}

# Scripts write such paths both with quotes and without, so one that exists is taken as it stands.
sub path_words ($text) {
    my $exists = sub ($word) { $word !~ /\n/ && -e $word =~ s/\A-[IL]//r };
    my @parts  = $exists->($text) ? $text : split /\s+(?=-)/a, $text =~ s/\A\s+|\s+\z//agr;
    return shell_words($text) if grep { /["']/ && !$exists->($_) } @parts;
    return map                        { $exists->($_) ? $_ : shell_words($_) } @parts;
}

# Makes one word of a flag and its value, and makes paths absolute, since compilers run in another folder.
sub joined (@words) {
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

sub is_for_nvcc ($flag) {
    return $flag =~ $NVCCS_OWN;
}

1;
