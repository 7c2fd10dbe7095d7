use v5.28;
use warnings;
use experimental 'signatures';

# The tarballs, as a user installs them, and the Perl of the README and the guide on that installation.
use FindBin '$Bin';
use lib "$Bin/../../bindings/perl/Heddle/t/lib";

use Cwd 'getcwd';
use Inline::CUDA::Command qw(read_file run);
use Test::More;
use Testing;

my ( $root, $folder ) = ( getcwd, folder );

# MakeMaker cannot quote an apostrophe.
my $base = $folder =~ s/'//r;
local $ENV{PERL5LIB} = "$base/lib/perl5";
delete local $ENV{HEDDLE_LIBRARY};
local $ENV{PERL_INLINE_DIRECTORY} = $folder;

sub succeeds (@command) {
    my ( $has_succeeded, $output ) = run(@command);
    return ok( $has_succeeded, "@command" ) || diag $output;
}

mkdir $base or die "Cannot make $base: $!\n";
for my $name ( 'Heddle-' . Heddle->VERSION, 'Inline-CUDA-' . Heddle->VERSION =~ s/(\d+)/$1 + 1/er ) {
    succeeds( 'tar', '--extract', '--file', "$root/dist/$name.tar.gz", '--directory', $base );
    chdir "$base/$name" or die "Cannot enter $name: $!\n";
    succeeds( $^X, 'Makefile.PL', "INSTALL_BASE=$base" );

    # The suite has run the rest.
    succeeds( 'make', '--jobs=2', 'test', 'TEST_FILES=t/synopsis.t' );
    succeeds( 'make', 'install' );
    ok -s 'licenses/LLVM.txt', 'with the licences of what it links' if $name =~ /\AHeddle/;
    chdir $folder or die "Cannot enter $folder: $!\n";
    succeeds( 'rm', '-r', "$base/$name" );
}

for my $page (qw(README.md docs/perl.md)) {
    my $program = join q{}, read_file("$root/$page") =~ /^```perl\n(.*?)^```/gms;
    my @printed = $program =~ /^say [ ] .* [#] [ ] (.*)/gmx;
    ok scalar @printed, "$page says what it prints";
    is(
        ( run( $^X, write_file( "$folder/example.pl", $program ) ) )[1],
        join( q{}, map { "$_\n" } @printed ),
        'and prints that'
    );
}

like child( 'use POSIX "locale_h"; Heddle->device("cpu")->buffer( int8 => 1 )->fill("1.5")', LC_ALL => 'de_DE.UTF-8' ),
    qr/number 1[.]5/,
    'a decimal-comma locale changes no number';
is child(
    'use POSIX "locale_h"; use locale; print sum( [ "1.5", 2.5 ] ), " ", localeconv->{decimal_point}',
    LC_ALL => 'de_DE.UTF-8'
    ),
    '4 ,', 'and is left as it was';
my $report = Heddle->compile_host_code( write_file( "$folder/host.cu", "#include <vector>\n" ), "$folder/host.o" );
is_deeply [ grep { /clang|llvm|local.cuda/ } $report->{files}->@* ], [],
    'host code needs no header of an installed Clang or toolkit';
chdir $root or die "Cannot return to $root: $!\n";

done_testing;
