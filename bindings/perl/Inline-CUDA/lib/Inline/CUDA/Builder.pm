package Inline::CUDA::Builder;

# What the two routes for host code share. Each turns glue.cu in a folder into `library` there.

use v5.28;
use warnings;
use experimental 'signatures';

use Config;
use Heddle::Error;
use Inline::CUDA::Command 'run';

sub new ( $class, $inline ) {
    return bless { inline => $inline, options => $inline->{options} }, $class;
}

sub heading ($self) { return q{} }

sub before_loading ($self) { return }

# Changes when one of these programs or libraries is replaced.
sub stamps ( $self, @files ) {
    return map { join q{ }, $_, ( stat $_ )[ 7, 9 ] } grep { -f } @files;
}

sub compile_flags ($self) {
    my $options = $self->{options};
    my $script  = $self->{inline}->script_folder;

    # Of Perl's own flags, those that its headers depend on. The rest suit only the C compiler that built it.
    my @perls = grep { /\A (?: -[DU] | -f(?:wrapv|no-strict-aliasing) \z )/x } split q{ }, $Config{ccflags};
    return ( '-O2', '-fPIC', @perls, $options->words(qw(OPTIMIZE CCFLAGS CCFLAGSEX CPPFLAGS INC)),
        '-iquote', $script, '-idirafter', $script, '-isystem', "$Config{archlibexp}/CORE" );
}

sub link_flags ($self) {
    my @words = $self->{options}->words(qw(LDDLFLAGS LDDLFLAGSEX LDFLAGSEX MYEXTLIB LIBS));

    # As MakeMaker does, so that a library is found again when the script runs.
    return ( @words, map { /\A-L(.+)/s ? ( '-Xlinker', "-rpath=$1" ) : () } @words );
}

sub note ( $self, $text ) {
    print {*STDERR} $text if $self->{options}{is_noisy};
    return;
}

# Inline shows a compiler's warnings only when it is asked to, but this one means a wrong result or a crash.
sub note_log ( $self, $log ) {
    $self->note($log);
    my ($first) = $log =~ /^ ( \S [^\n]* warning: [^\n]* \[-Wreturn-type\] ) $/mx;
    Heddle::Error::warn_caller($first) if $first && $self->{inline}{CONFIG}{WARNINGS};
    return;
}

sub run_step ( $self, $step, @command ) {
    $self->note("@command\n");
    my ( $has_succeeded, $log ) = run(@command);
    $self->note_log($log);
    return if $has_succeeded;
    my ($first) = $log =~ /^ ( \S [^\n]* (?: error | fatal | undefined | cannot [ ] find ) [^\n]* )/mx;
    return Heddle::Error::fail( compile => "$step with $command[0] failed: " . ( $first // $log =~ s/\s+\z//r ), $log );
}

1;
