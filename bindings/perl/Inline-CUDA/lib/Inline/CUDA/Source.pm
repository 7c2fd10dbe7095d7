package Inline::CUDA::Source;

# One block of CUDA, and its place in the script, which Inline does not tell.

use v5.28;
use warnings;
use experimental 'signatures';

use File::Basename 'dirname';
use File::Spec;
use Inline::CUDA::Command 'read_file';
use Inline::CUDA::Outline;

my $QUALIFIER = qr/__(global|device|host|shared|constant|forceinline|noinline|managed)__/x;

sub new ( $class, $inline ) {
    my $self = bless { file => $inline->{API}{script}, line => 1 }, $class;
    $self->_locate($inline);
    $self->{text} = $inline->filter( $inline->{ILSM}{FILTERS}->@* );
    utf8::encode( $self->{text} ) if utf8::is_utf8( $self->{text} );
    $self->{text} =~ s/\A\xEF\xBB\xBF//;
    $self->{outline} = Inline::CUDA::Outline->new( $self->{text} );
    return $self;
}

sub _bare_lines ($text) {
    return map { s/[^!-~]//gr } split /\n/, $text;
}

# The line of the `use` or `bind`, and what it gave for the code.
sub _call () {
    for ( my $depth = 1 ; my @frame = _frame($depth) ; $depth++ ) {    ## no critic (ProhibitCStyleForLoops)
        return ( $frame[2], $DB::args[2] ) if $frame[3] =~ /\A Inline::(?:import|bind) \z/x;    ## no critic (ProhibitPackageVars)
    }
    return;
}

# Perl tells a call's arguments only to this package.
sub _frame ($depth) {

    package DB;    ## no critic (ProhibitMultiplePackages)
    return caller $depth;
}

# A here-document may be indented or interpolated, so the best match wins.
sub _locate ( $self, $inline ) {
    my ( $line, $given ) = _call();
    if ( defined $given && $given !~ /\n/ && -f $given ) {
        $self->@{qw(file own_folder)} = ( $given, dirname( File::Spec->rel2abs($given) ) );
        return;
    }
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
        my $is_in_call = $line && @code && index( $script[ $line - 1 ] // q{}, $code[0] ) >= 0;
        $self->{line} = $line if $is_in_call;
        $self->{file} .= ' (inline CUDA)' if !$is_in_call;
        return;
    }
    $self->{line} = $start + 1;
    _mend_data_section( $inline, [ splice @script, $start ] )
        if $start > 0 && $script[ $start - 1 ] eq "__$inline->{API}{language_id}__";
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

sub host_functions ($self) { return $self->{outline}{names}->@* }
sub outline        ($self) { return $self->{outline}{text} }

# Where its headers are sought.
sub folders ($self) {
    require FindBin;
    return ( $self->{own_folder} // (), $FindBin::Bin );    ## no critic (ProhibitPackageVars)
}

# With the line that makes a compiler speak of the script.
sub placed_text ($self) {
    my $name = $self->{file} =~ s/(["\\])/\\$1/gr =~ s/\n/\\n/gr;
    utf8::encode($name) if utf8::is_utf8($name);
    return qq{#line $self->{line} "$name"\n$self->{text}\n};
}

1;
