use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Heddle qw(layer packed simplify);
use Test::More;
use Testing;

subtest 'a map is simplified in place' => sub {
    my $speck = pack 'C*', 0, 0, 255, 0, 1, 0;
    is simplify( packed( uint8 => $speck ), width => 3, smoothing => 1 ), 1, 'the cells that changed';
    is_deeply [ unpack 'C*', $speck ], [ 0, 0, 255, 0, 0, 0 ], 'a packed string';

    my @strip  = ( 0, 0, 0, 1, 1, undef, 2 );
    my $thrown = { why => 'enough' };
    my $throw  = sub (@) { die $thrown };       ## no critic (RequireCarping)
    is eval { simplify( \@strip, width => 7, least_patch => 3, progress => $throw ) } // $@, $thrown,
        'progress may die';
    is simplify( \@strip, width => 7, least_patch => 3 ), 2, 'which changes nothing';
    is_deeply \@strip, [ 0, 0, 0, 0, 0, undef, 2 ], 'a Perl array';
    refused sub { simplify( \@strip, width => 2 ) }, 'rows of 2', '7';
    refused sub { simplify( [0.5],   width => 1 ) }, 'labels',    '0.5';
};

subtest 'statistics add up over chunks' => sub {
    my $statistics = Heddle::Statistics->new( 3, 2 );
    $statistics->add( layer( [ 1, 10, 5, 50 ],    bands => 2 ), [ 0, 2 ],                    areas => [ 0.5, 4 ] );
    $statistics->add( layer( [ 3, 30, 7, undef ], bands => 2 ), packed( uint8 => [ 0, 0 ] ), areas => 2 );
    $statistics->add( layer( [ 5, 50, 8, 80 ],    bands => 2 ), [ 2, undef ] );
    refused sub { $statistics->add( layer( [ 1, 1 ], bands => 2 ), [3] ) }, '0 to 2', '3';
    my %expected = (
        bands      => 2,
        counts     => [ 2,   0,  2 ],
        areas      => [ 2.5, 0,  5 ],
        means      => [ 2,   20, undef, undef, 5, 50 ],
        deviations => [ 1,   10, undef, undef, 0, 0 ],
        minima     => [ 1,   10, undef, undef, 5, 50 ],
        maxima     => [ 3,   30, undef, undef, 5, 50 ],
    );
    is_deeply $statistics->table, \%expected, 'the table';
};

done_testing;
