package Inline::CUDA::Source;

# One block of CUDA: its place in the script, and the functions in it that are the host's.

use v5.28;
use warnings;
use experimental 'signatures';

use Inline::CUDA::Command 'read_file';

my $QUALIFIER = qr/__(global|device|host|shared|constant|forceinline|noinline|managed)__/x;
my $COMMENT   = qr{ /[*] .*? [*]/ | // [^\n]* }sx;
my $LITERAL
    = qr{ R"([^(\s]*)[(] .*? [)]\g{-1}" | " (?: [^"\\\n]++ | \\. )*+ " | (?<!\d)' (?: [^'\\\n]++ | \\. )*+ ' }sx;
my $DIRECTIVE = qr{ ^ [ \t]* [#] (?: [^\n\\/]++ | $COMMENT | \\\r?\n | [\\/] )*+ }msx;

sub new ( $class, $inline ) {
    my $self = bless { file => $inline->{API}{script}, line => 1 }, $class;
    $self->_locate($inline);
    $self->{text} = $inline->filter( $inline->{ILSM}{FILTERS}->@* );
    utf8::encode( $self->{text} ) if utf8::is_utf8( $self->{text} );
    $self->{text} =~ s/\A\xEF\xBB\xBF//;
    $self->_find_host_functions;
    return $self;
}

sub _bare_lines ($text) {
    return map { s/[^!-~]//gr } split /\n/, $text;
}

# Inline does not tell where the code stands. A here-document may be indented or interpolated, so the best match wins.
sub _locate ( $self, $inline ) {
    my @script = _bare_lines( read_file( $self->{file} ) // q{} );
    my @code   = _bare_lines( $inline->{API}{code} );
    my ( %places, %votes );
    push $places{ $script[$_] }->@*, $_ for keys @script;
    my @telling = grep { length $code[$_] > 2 } keys @code;
    for my $index (@telling) {
        $votes{ $_ - $index }++ for grep { $_ >= $index } ( $places{ $code[$index] } // [] )->@*;
    }
    my ($start) = sort { $votes{$b} <=> $votes{$a} || $a <=> $b } keys %votes;
    if ( !defined $start || 2 * $votes{$start} < @telling ) {
        $self->{file} .= ' (inline CUDA)';
        return;
    }
    $self->{line} = $start + 1;
    _mend_data_section( $inline, [ splice @script, $start ] ) if $start > 0 && $script[ $start - 1 ] eq '__CUDA__';
    return;
}

# In a DATA section, Inline takes a line that has only __global__ for the start of another language.
sub _mend_data_section ( $inline, $lines ) {
    while ( my ($word) = ( $lines->[ $inline->{API}{code} =~ tr/\n// ] // q{} ) =~ /\A$QUALIFIER\z/ ) {
        my $rest = bless { API => { pkg => $inline->{API}{pkg}, language_id => $word } }, 'Inline';
        $rest->read_DATA;
        $inline->{API}{code} .= "__${word}__\n" . ( $rest->{API}{code} // q{} );
    }
    return;
}

# Keeps what Inline::C may bind: the top level, less bodies, templates and all that belongs to the device.
sub _find_host_functions ($self) {
    my $text    = $self->{text};
    my @macros  = $text =~ /^ [ \t]* [#] [ \t]* define [ \t]+ (\w+) [^\n]* __(?:global|device)__/gmx;
    my $foreign = join q{|}, qw(__global__ __device__ template constexpr), @macros;
    my ( $depth, $head, @depths_at_if ) = ( 0, q{} );
    $self->{outline} = q{};
    while ( $text =~ / \G (?: (?<directive>$DIRECTIVE) | $COMMENT | (?<literal>$LITERAL) | (?<token>\w+|.) ) /gsx ) {
        my ( $directive, $token ) = ( $+{directive}, $+{token} // ( defined $+{literal} ? q{""} : q{ } ) );
        if ( defined $directive ) {

            # Each branch may open a brace for the same body.
            push @depths_at_if, $depth if $directive =~ /\A \s* [#] \s* if/x;
            $depth = $depths_at_if[-1] // $depth if $directive =~ /\A \s* [#] \s* el/x;
            pop @depths_at_if if $directive =~ /\A \s* [#] \s* endif/x;
        }
        elsif ( $depth > 0 ) {
            $depth += $token eq '{' ? 1 : $token eq '}' ? -1 : 0;
        }
        elsif ( $token =~ /\A[{};]\z/ ) {
            my $is_body = $token eq '{' && $head !~ / (?: extern \s* "" | namespace ) \s* \z/x;
            $self->_keep( $head, $is_body ) if $head =~ /[)] \s* (?:noexcept \s*)? \z/x && $head !~ /\b(?:$foreign)\b/;
            ( $depth, $head ) = ( $is_body ? 1 : 0, q{} );
        }
        else {
            $head .= $token;
        }
    }
    return;
}

sub _keep ( $self, $head, $has_body ) {
    $self->{has_definitions} ||= $has_body;
    $self->{outline}
        .= $head =~ s/ extern \s* "" | \b (?: __host__ | noexcept ) \b //gxr . ( $has_body ? " {}\n" : ";\n" );
    return;
}

sub may_have_host_functions ($self) { return $self->{has_definitions} }

sub outline ($self) { return $self->{outline} }

# With the line that makes a compiler speak of the script.
sub placed_text ($self) {
    my $name = $self->{file} =~ s/(["\\])/\\$1/gr =~ s/\n/\\n/gr;
    utf8::encode($name) if utf8::is_utf8($name);
    return qq{#line $self->{line} "$name"\n$self->{text}\n};
}

1;
