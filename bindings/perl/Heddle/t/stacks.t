use v5.28;
use warnings;
use experimental 'signatures';
use lib 't/lib';

use Heddle qw(kmeans layer packed stack);
use Test::More;
use Testing;

my @yields = ( 9, 1, 3, 11, 5 );
my $field  = stack( \@yields, layer( packed( int16 => [ 20, 50, 54, 24, -1 ] ), nodata => -1 ) );

sub rounded (@numbers) {
    return [ map { 0 + sprintf '%.9f', $_ } @numbers ];
}

each_device 'every layout gives the same clusters' => sub ($device) {
    my $planes = $device->upload( [ @yields, 20, 50, 54, 24, undef ], type => 'float32' );
    for my $stack (
        $field,
        layer( [ 9, 20, 1, 50, 3, 54, 11, 24, 5, undef ], bands => 2 ),
        layer( $planes, bands => 2, layout => 'planar' ),
        stack( layer( \@yields, mask => [ 1, 1, 1, 1, 0 ] ), layer( [ 5, 20, 22, 7, 0 ], scale => 2, offset => 10 ) ),
        )
    {
        my $fit = kmeans( $stack, k => 2, on => $device, labels => \my @labels );
        is_deeply [ \@labels, map { $fit->$_ } qw(centres minima maxima bands valid method) ],
            [ [ 1, 0, 0, 1, undef ], [ 2, 52, 10, 22 ], [ 1, 50, 9, 20 ], [ 3, 54, 11, 24 ], 2, 4, 'lloyd' ], 'the fit';
        is_deeply rounded( map { $fit->$_ } qw(inertia explained calinski_harabasz) ), rounded( 20, 964 / 984, 96.4 ),
            'its figures';
    }
    is kmeans( $field, k => 1, on => $device )->calinski_harabasz, undef, 'one cluster has no index';
};

each_device 'options' => sub ($device) {
    my $fit = sub ( $cells, %options ) { kmeans( $cells, k => 2, on => $device, %options ) };
    is_deeply $fit->(
        $field,
        weights         => [ 1,  3,  1, 1, 1 ],
        initial_centres => [ 10, 20, 0, 50 ],
        memory_bytes    => 2**26
    )->centres, [ 10, 22, 1.5, 51 ], 'weights and given centres';
    is_deeply $fit->( \@yields, weights => [ 1, 3, 1, 1, 1 ], nodata => 5, scale => 2 )->centres, [ 3, 20 ],
        'weights on a plain array';
    is_deeply rounded( $fit->( $field, standardize => 1 )->factors->@* ), rounded( 17**-0.5, 229**-0.5 ), 'standardize';

    srand 1;
    my $noise   = layer( [ map { rand } 1 .. 600 ], bands => 2 );
    my $inertia = sub (%options) { $fit->( $noise, k => 9, start => 'kmeans++', seed => 2, %options )->inertia };
    isnt $inertia->( seed  => ~0 ),     $inertia->(), 'seed';
    isnt $inertia->( start => 'even' ), $inertia->(), 'start';
    cmp_ok $inertia->( restarts => 8 ), '<', $inertia->(), 'restarts';

    my @wild = ( ( 0 .. 9 ) x 200, 1e6 );
    is $fit->( \@wild )->outlier_cluster, 1, 'an outlier is named';
    my $trimmed = $fit->( \@wild, trim => 5 );
    is_deeply [ map { $trimmed->$_ } qw(centres trimmed outlier_cluster) ], [ [ 2, 7 ], 1, undef ], 'and trimmed';

    my $many = $fit->( [ 0 .. 299, undef ], k => 300 );
    is_deeply [ $many->labels, $many->predict( packed( f => [299] ), on => $device )->to_array ],
        [ [ 0 .. 299, undef ], [299] ], 'more labels than a byte holds';
};

each_device 'models' => sub ($device) {
    my $fit = kmeans( $field, k => 2, band_names => [ 'yield', "H\xC3\xB6he" ], on => $device );
    $fit->save( my $path = folder() . '/model.json' );
    my $model = Heddle::Clusters->load($path);
    is_deeply [ map { $model->$_ } qw(to_json centres band_names labels) ],
        [ $fit->to_json, [ 2, 52, 10, 22 ], [ 'yield', "H\xC3\xB6he" ], undef ], 'come back from a file';
    my $others = layer( [ 0, 60, 12, 10, 6, 37, undef, 0 ], bands => 2 );
    is_deeply $model->predict( $others, on => $device ), [ 0, 1, 0, undef ], 'and label other cells';
    is_deeply $model->predict( $others, labels => $device->buffer( uint8 => 4 ), placement => \my %where )->to_array,
        [ 0, 1, 0, 255 ], 'into a buffer';
    is $where{device}, $device->id, 'on its device';
    refused sub { $model->predict( \@yields, on => $device ) }, '2', '1';
    refused sub { Heddle::Clusters->from_json('{}') };
    refused sub { $model->check_bands( [ "H\xC3\xB6he", 'yield' ] ) }, 'order';
    fails file => sub { $model->save("$path/below") }, 'below';
    fails not_found => sub { Heddle::Clusters->load("$path.absent") }, 'absent';

    my @groups = map { $_ % 3 * 1000 + $_ / 3 } 1 .. 300;
    my @fits   = map { kmeans( \@groups, k => $_, on => $device ) } 2 .. 5;
    is( Heddle::Clusters->suggest(@fits), $fits[1], 'the number of groups is suggested' );
    refused sub { Heddle::Clusters->suggest( {} ) }, 'Heddle::Clusters';
};

subtest 'a wrong stack' => sub {
    refused sub { kmeans( stack(),                       k => 2 ) }, 'layer';
    refused sub { kmeans( layer( \@yields, bands => 2 ), k => 2 ) }, '2 bands', '5';
    refused sub { kmeans( stack( \@yields, 'text' ),     k => 2 ) }, 'packed()';
    refused sub { kmeans( $field,                        k => 2, nodata => 0 ) }, 'nodata', 'layers';
    refused sub { layer( \@yields, bands  => 'two' ) },  'bands', '"two"';
    refused sub { layer( \@yields, layout => 'rows' ) }, 'planar';
    refused sub { layer( \@yields, band   => 2 ) },      '"band"';
};

done_testing;
