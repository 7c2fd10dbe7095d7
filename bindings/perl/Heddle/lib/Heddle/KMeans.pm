package Heddle::KMeans;

# K-means on an array, on a stack and on chunks.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(code_or_undef is_a only_options queue_for refuse);

# Takes out the options that every form has, and that the XS part does not read.
sub _place_and_progress ( $what, $options ) {
    refuse("$what needs the number of clusters, as in k => 5.") if !defined $options->{k};
    return ( queue_for( delete $options->{on} ), code_or_undef( delete $options->{progress}, 'progress' ) );
}

sub _as_stack ( $cells, $options ) {
    return Heddle::Stack::layer( $cells, delete $options->%{qw(nodata mask scale offset)} )
        if !is_a( $cells, 'Heddle::Stack' );
    for my $name (qw(nodata mask)) {
        refuse("A stack's $name belongs in its layers, as in layer(\$values, $name => ...), not in the options.")
            if defined delete $options->{$name};
    }
    return $cells;
}

sub kmeans ( $cells, %options ) {
    my @context = _place_and_progress( 'kmeans', \%options );
    my ( $wanted, $weights ) = delete @options{qw(labels weights)};
    my ( $fit, $stack, @native );
    if ( is_a( $cells, 'Heddle::Stack' ) || defined $weights ) {
        ( $fit, $stack ) = ( \&_on_stack, _as_stack( $cells, \%options ) );
        @native = $stack->native( 'kmeans', $weights );
    }
    else {
        ( $fit, $stack ) = ( \&_on_band, Heddle::Stack::of($cells) );
        @native = Heddle::Cells::native( 'kmeans', $cells, delete $options{mask}, nodata => delete $options{nodata} );
    }
    my $labels   = Heddle::Labels->new( $wanted, $options{k}, $stack );
    my $clusters = $fit->( @context, @native, $labels->room, \%options );
    $clusters->{labels} = $labels->finish;
    return $clusters;
}

sub kmeans_chunks ( $like, $cell_count, $add_all, %options ) {
    my @context = _place_and_progress( 'kmeans_chunks', \%options );
    code_or_undef( $add_all // 'undef', 'the callback of kmeans_chunks' );
    my @format = Heddle::Stack::of($like)->native_format( 'kmeans_chunks', delete $options{weights} );
    return _on_chunks( @context, @format, $cell_count, $add_all, \%options );
}

sub run_pass ( $pass, $chunk, $first_cell, %options ) {
    my ( $weights, $place, $placement ) = only_options( 'run_pass', \%options, qw(weights on placement) );
    my @native = Heddle::Stack::of($chunk)->native( 'run_pass', $weights );
    return _run_pass( queue_for($place), $pass, @native, $first_cell, $placement );
}

1;
