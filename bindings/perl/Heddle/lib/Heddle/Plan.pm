package Heddle::Plan;

# Plan files.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Common qw(from_json only_options);

sub read ( $class, $path ) {
    return from_json( _read($path) );
}

sub diff ( $class, $first, $second ) {
    return from_json( _diff( $first, $second ) )->@*;
}

sub merge ( $class, $inputs, $output, %options ) {
    my ($rule) = only_options( 'merge', \%options, 'on_conflict' );
    return _merge( $inputs, $output, $rule // 'refuse' );
}

1;
