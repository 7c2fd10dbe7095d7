package Heddle::Partition;

# Some of a device's compute units.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'readers';

readers(qw(units cores cpus));

1;
