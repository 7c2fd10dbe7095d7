use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Test::More;
use Testing;

my $pod        = do { local ( @ARGV, $/ ) = 'lib/Heddle.pod'; <> };
my ($synopsis) = $pod =~ /^=head1 SYNOPSIS$(.*?)^=head1/ms;
my @printed    = $synopsis =~ /^ \s* say [ ] .* [#] [ ] (.*)/gmx;
ok scalar @printed, 'it says what it prints';
is child($synopsis), join( q{}, map { "$_\n" } @printed ), 'and prints that';

done_testing;
