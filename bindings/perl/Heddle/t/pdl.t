use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Heddle qw(count dot kmeans layer min simplify sum);
use Test::More;
use Testing;

plan skip_all => 'PDL is not installed' if !eval { require PDL::Lite };

sub floats (@values) { return PDL->pdl( PDL::float(), \@values ) }

each_device 'launches' => sub ($device) {
    my $saxpy = kernel( $device, 'saxpy' );
    my $y     = floats( 10, 20, 30 );
    my $view  = $y->index( PDL->pdl( [1] ) );
    is $view->at(0), 20, 'a view';
    $saxpy->launch( { cover => 3 }, floats( 1, 1 )->sum, floats( 1, 2, 3 ), $y, $y->nelem );
    is_deeply [ $y->list, $view->list ], [ 12, 24, 36, 24 ], 'which sees its parent change';
    my $matrix = floats( [ 1, 2, 3, 4 ], [ 5, 6, 7, 8 ] );
    $saxpy->launch( { cover => 4 }, 10, floats( 1 .. 4 ), $matrix->slice('0:-1:2'), 4 );
    is_deeply [ $matrix->list ], [ 11, 2, 23, 4, 35, 6, 47, 8 ], 'every second column';
    my $sums = floats( (0) x 4 );
    $saxpy->launch_async( { cover => 4 }, 1, floats( [ 1, 2 ], [ 3, 4 ] )->transpose, $sums, 4 )->wait;
    is_deeply [ $sums->list ], [ 1, 3, 2, 4 ], 'a transposed view';
    refused sub { $saxpy->launch( { cover => 1 }, 1, PDL->pdl( [1] ), $y, 1 ) }, '(x)', 'float64';
    is_deeply [ $device->upload($y)->download( floats( 0, 0, 0 ) )->list ], [ 12, 24, 36 ], 'through a buffer';
};

each_device 'bad values are no-data' => sub ($device) {
    for my $type ( PDL::byte(), PDL::short(), PDL::long(), PDL::float(), PDL::double() ) {
        my $cells = PDL->pdl( $type, [ [ 1, 2, 50 ], [ 99, 9, 10 ] ] )->setvaltobad(50);
        is sum( $cells, on => $device ), 121, "a sum of $type";
        my $zones = kmeans( $cells, k => 2, nodata => 99, on => $device );
        is_deeply [ $zones->centres, $zones->labels->unpdl ], [ [ 1.5, 9.5 ], [ [ 0, 0, 'BAD' ], [ 'BAD', 1, 1 ] ] ],
            'zones';
        is count( $cells, nodata => 99, mask => $cells > 1, on => $device ), 3, 'with a mask too';
    }
    is dot( floats( 1, 2, 3 )->setvaltobad(2), floats( 4, 5, 6 )->setvaltobad(6), on => $device ), 4, 'dot';
    my $short = PDL->pdl( PDL::short(), [ 1, 2, 3, 9, 10 ] )->setvaltobad(3);
    is_deeply kmeans( $_, k => 2, on => $device )->centres, [ 1.5, 9.5 ], 'in a copy too'
        for Heddle::convert( $short, 'float32' ), $device->upload( $short->double ),
        $device->upload( $short, type => 'f' );
    refused sub { $device->upload($short) }, 'bad values', 'int16';
    is kmeans( $short, k => 2, labels => PDL->zeroes( PDL::long(), 5 ) )->labels->at(2), 'BAD', 'and in given labels';
    is dot( floats(), floats(), on => $device ),                                         0,     'of nothing';
    refused sub { sum( PDL->pdl( PDL::longlong(), [1] ) ) }, 'int64';
    refused sub { sum( PDL->pdl( PDL::cdouble(),  [1] ) ) }, 'cdouble';
};

each_device 'several bands' => sub ($device) {
    my $rows = PDL->pdl( PDL::short(), [ [ [ 9, 20 ], [ 1, 50 ], [ 7, 99 ] ], [ [ 3, 54 ], [ 11, 24 ], [ 0, 7 ] ] ] );
    $rows = $rows->setvaltobad(0);
    for my $layer ( [$rows], [ $rows->mv( 0, 2 ), layout => 'planar' ] ) {
        my $zones = kmeans( layer( @$layer, bands => 2, nodata => 99 ), k => 2, on => $device );
        is_deeply [ $zones->centres, $zones->labels->unpdl ],
            [ [ 2, 52, 10, 22 ], [ [ 1, 0, 'BAD' ], [ 0, 1, 'BAD' ] ] ],
            'labels have the shape of the cells';
    }
    is kmeans( $rows, k => 2, on => $device )->bands, 1, 'a plain ndarray is one band';
};

subtest 'labels with bad values' => sub {
    for my $type ( PDL::byte(), PDL::long() ) {
        my $map = PDL->pdl( $type, [ [ 0, 0, 9, 1 ], [ 0, 1, 0, 1 ] ] )->setvaltobad(9);
        is_deeply( Heddle::Statistics->new(2)->add( $map, $map )->table->{counts}, [ 4, 3 ], "of $type are measured" );
        is simplify( $map->slice('0:2'), smoothing => 1 ), 1, 'and a view of them is simplified';
        is_deeply $map->unpdl, [ [ 0, 0, 'BAD', 1 ], [ 0, 0, 0, 1 ] ], 'in place';
    }
};

subtest 'an ndarray is not copied' => sub {
    my $cells  = floats( 1 .. 1000 );
    my $source = '__global__ void where(float* p, unsigned long long* out) { *out = (unsigned long long)p; }';
    my $where  = Heddle->compile( $source, on => 'cpu' )->kernel('where');
    $where->launch( { cover => 1 }, $cells, my $address = [0] );
    is $address->[0], unpack( 'Q', pack 'p', $cells->get_dataref->$* ), 'the kernel has its memory';
};

done_testing;
