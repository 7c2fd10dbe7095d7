use v5.28;
use warnings;

use Test::More;

plan skip_all => 'Test::Pod is not installed' if !eval { require Test::Pod };
Test::Pod::pod_file_ok($_) for glob 'lib/*.pod lib/*/*.pod';

done_testing;
