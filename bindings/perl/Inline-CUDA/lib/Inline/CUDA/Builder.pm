package Inline::CUDA::Builder;

# What the two routes for host code share. Each turns glue.cu in a folder into `library` there.

use v5.28;
use warnings;
use experimental 'signatures';

use Config;
use Heddle::Error;
use Inline::CUDA::Command 'run';

sub new ( $class, $inline, $source ) {
    return bless { inline => $inline, source => $source, options => $inline->{options} }, $class;
}

sub heading ($self) { return q{} }

sub before_loading ($self) { return }

sub compile_flags ($self) {
    my @folders = map { ( '-iquote', $_, '-idirafter', $_ ) } $self->{source}->folders;

    # Of Perl's own flags, those that its headers depend on. The rest suit only the C compiler that built it.
    my @perls = grep { /\A (?: -[DU] | -f(?:wrapv|no-strict-aliasing) \z )/x } split q{ }, $Config{ccflags};

    # Where version 0.16, if it is still installed, has its helper files.
    push @folders,
        map { ( '-idirafter', $_ ) } grep { -d } map { "$_/auto/share/dist/Inline-CUDA/C" } grep { !ref } @INC;
    return ( '-O2', '-fPIC', @perls, $self->{options}->compiler_flags,
        @folders, '-isystem', "$Config{archlibexp}/CORE" );
}

sub link_flags ($self) {
    my @words = $self->{options}->words(qw(LDDLFLAGS LDDLFLAGSEX LDFLAGSEX MYEXTLIB LIBS));

    push @words, '-fopenmp' if grep { $_ eq '-fopenmp' } $self->{options}->compiler_flags;

    # No function is taken from an earlier binding, and a library is found again when the script runs.
    return ( '-Wl,-Bsymbolic', @words, map { /\A-L(.+)/s ? ( '-Xlinker', "-rpath=$1" ) : () } @words );
}

# The files that would change the library if they changed or appeared, beside the headers that were read.
sub other_inputs ( $self, @headers ) {
    my @folders   = ( $self->{source}->folders, map { /\A -(?:I|isystem) (.+)/sx } $self->{options}->compiler_flags );
    my @words     = $self->link_flags;
    my @libraries = map { ( "lib$_.a", "lib$_.so" ) } map { /\A-l(.+)/s } @words;
    my @inputs = ( $self->programs, ( grep { /\A[^-]/ && -f } @words ), map { "$_/typemap" } $self->{source}->folders );
    for my $folder ( map { /\A-L(.+)/s } @words ) {
        push @inputs, map { "$folder/$_" } @libraries;
    }
    for my $folder (@folders) {
        for my $name ( map { m{\A\Q$folder\E/(.+)}s } @headers ) {
            push @inputs, map { "$_/$name" } @folders;
        }
    }
    return @inputs;
}

sub note ( $self, $text ) {
    print {*STDERR} $text if $self->{options}{is_noisy};
    return;
}

# Inline shows a compiler's warnings only when it is asked to, but this one means a result that nobody meant.
sub note_log ( $self, $log ) {
    $self->note($log);
    my ($first) = $log =~ /^ ( \S [^\n]* warning: [^\n]* \[-Wreturn-type\] ) $/mx;
    Heddle::Error::warn_caller($first) if $first && $self->{inline}{CONFIG}{WARNINGS};
    return;
}

# Gives what the step printed.
sub run_step ( $self, $step, @command ) {
    $self->note("@command\n");
    my ( $has_succeeded, $log ) = run(@command);
    $self->note_log($log);
    return $log if $has_succeeded;
    my ($first) = $log =~ /^ ( \S [^\n]* (?: error | fatal | undefined | cannot [ ] find ) [^\n]* )/mx;
    return Heddle::Error::fail( compile => "$step with $command[0] failed: " . ( $first // $log =~ s/\s+\z//r ), $log );
}

1;
