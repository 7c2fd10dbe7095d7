package Scripts;

# Runs whole scripts, each in a folder whose name has all that breaks a shell or a Makefile.

use v5.28;
use warnings;
use experimental 'signatures';

use Exporter 'import';
use File::Spec;
use File::Temp            ();
use Heddle                ();
use Inline::CUDA::Command qw(run write_file);
use Inline::CUDA::Machine;
use Test::More;

our @EXPORT = qw(each_host_route folder script write_file);    ## no critic (ProhibitAutomaticExportation)

my $root = File::Temp->newdir;
$ENV{HEDDLE_CACHE_DIR} ||= "$root/cache";                      ## no critic (RequireLocalizedPunctuationVars)

sub folder () {
    state $count;
    my $path = "$root/${\ ++$count } Zo\xC3\xAB's \"\xE6\x95\xB0\xE6\x8D\xAE\" \$x, `y` #";
    mkdir $_ or die "Cannot make $_: $!\n" for $path, "$path/_Inline";
    return $path;
}

# Gives all that it printed, and its status if that is not 0. The text starts at line 2 of script.pl.
sub script ( $folder, $text, %variables ) {
    local @ENV{ 'PERL_INLINE_DIRECTORY', keys %variables } = ( "$folder/_Inline", values %variables );
    write_file( "$folder/script.pl", "use v5.28; use warnings; BEGIN { alarm 300; \$| = 1 }\n$text" );
    my ( $has_succeeded, $output ) = run( $^X, ( map { '-I' . File::Spec->rel2abs($_) } @INC ), "$folder/script.pl" );
    return $has_succeeded ? $output : "$output(status $?)";
}

# With `runs`, the test launches kernels. Without, nvcc alone will do.
sub each_host_route ( $name, @rest ) {
    my $test  = pop @rest;
    my %needs = @rest;
    for my $route (qw(cpu nvcc)) {
        subtest "$name ($route)" => sub {
            my $has_nvcc = () = Inline::CUDA::Machine::nvcc( { NVCC => [] } );
            plan skip_all => 'needs a GPU' if $route eq 'nvcc' && ( $needs{runs} || !$has_nvcc ) && !Heddle::has_gpu();
            plan skip_all => 'needs nvcc' if $route eq 'nvcc' && !$has_nvcc;
            $test->( $route, folder() );
        };
    }
    return;
}

1;
