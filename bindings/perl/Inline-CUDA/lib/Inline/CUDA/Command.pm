package Inline::CUDA::Command;

# Finding programs, and running them with no shell.

use v5.28;
use warnings;
use experimental 'signatures';

use Config;
use Exporter 'import';
use File::Spec;
use List::Util 'first';

our @EXPORT_OK = qw(find_program read_file run write_file);

# Gives an absolute path, or undef.
sub find_program ( $name, @more_folders ) {
    my @paths = ( File::Spec->splitpath($name) )[1] ne q{} ? $name : map { File::Spec->catfile( $_, $name ) }
        File::Spec->path, @more_folders;
    my $path = first { -f && -x _ } map { ( $_, "$_$Config{_exe}" ) } @paths;
    return $path && File::Spec->rel2abs($path);
}

# Gives whether it succeeded, and all that it printed. IPC::Open3 would go by the script's STDOUT, wherever that leads.
sub run ( $program, @arguments ) {
    require POSIX;
    local $SIG{CHLD} = 'DEFAULT';
    local $/ = undef;
    pipe my $output, my $input or die "Cannot start $program: $!\n";
    my $process = fork // die "Cannot start $program: $!\n";
    if ( $process == 0 ) {
        my $descriptor = POSIX::dup( fileno $input );
        POSIX::dup2( $descriptor, $_ ) for 1, 2;
        exec {$program} $program, @arguments or POSIX::_exit(127);
    }
    close $input or die "Cannot start $program: $!\n";
    binmode $output;
    my $text = <$output> // q{};
    waitpid $process, 0;
    return ( $? == 0, $text );
}

# undef if it cannot be read.
sub read_file ($path) {
    open my $file, '<:raw', $path or return undef;    ## no critic (ProhibitExplicitReturnUndef)
    local $/ = undef;
    my $bytes = <$file>;
    close $file or return undef;                      ## no critic (ProhibitExplicitReturnUndef)
    return $bytes;
}

# Whole or not at all, since other processes may be reading it.
sub write_file ( $path, $bytes ) {
    my $partial = sprintf '%s.%d-%x', $path, $$, \$bytes;
    open my $file, '>:raw', $partial or die "Cannot write $path: $!\n";
    my $is_written = print( {$file} $bytes ) && close($file) && rename $partial, $path;
    my $cause      = $!;
    unlink $partial;
    die "Cannot write $path: $cause\n" if !$is_written;
    return;
}

1;
