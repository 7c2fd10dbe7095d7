package Heddle::Trace;

# A record of what ran.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'readers';

readers('dropped');

sub records ($self) {
    return map { $self->_record($_) } 0 .. $self->info->{record_count} - 1;
}

1;
