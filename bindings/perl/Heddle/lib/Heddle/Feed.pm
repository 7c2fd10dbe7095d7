package Heddle::Feed;

# Takes the cells of one pass of kmeans_chunks.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common 'only_options';

sub add ( $self, $chunk, $first_cell, %options ) {
    my ($weights) = only_options( 'add', \%options, 'weights' );
    return $self->_add( Heddle::Stack::of($chunk)->native( 'a chunk', $weights ), $first_cell );
}

1;
