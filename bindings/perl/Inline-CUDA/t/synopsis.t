use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Inline::CUDA::Command 'read_file';
use Scripts;
use Test::More;

my ($synopsis) = read_file('lib/Inline/CUDA.pod') =~ /^=head1 SYNOPSIS$(.*?)^=head1/ms;
my @printed = $synopsis =~ /^ \s* say [ ] .* [#] [ ] (.*)/gmx;
ok scalar @printed, 'it says what it prints';
is script( folder, $synopsis ) =~ s/\AThere is a GPU.*\n//r, join( q{}, map { "$_\n" } @printed ), 'and prints that';

done_testing;
