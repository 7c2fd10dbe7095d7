use v5.28;
use warnings;
use experimental 'signatures';

use Test::More;

sub text_of (@paths) {
    local ( @ARGV, $/ ) = @paths;
    my @texts = <>;
    return "@texts";
}

# Only a CUDA runtime needs heddle_module_load.
my $binding   = text_of( glob 'src/*.c xs/*.xsh' ) . 'heddle_module_load';
my @functions = text_of( glob 'native/heddle/*.h' ) =~ /^HEDDLE_API [^(]* \b (heddle_\w+) [(]/gmx;
cmp_ok scalar @functions, '>', 90, 'the headers were read';
is_deeply [ grep { $binding !~ /\b$_\b/ } @functions ], [], 'the binding calls each function of the C interface';

done_testing;
