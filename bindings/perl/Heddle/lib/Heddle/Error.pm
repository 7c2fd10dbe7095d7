package Heddle::Error;

# What Heddle dies with, and how it warns. Both name the line that called it.

use v5.28;
use warnings;
use experimental 'signatures';

use Exporter 'import';
use overload q{""} => sub ( $self, @ ) { $self->as_string }, fallback => 1;

our @EXPORT_OK = qw(refuse);

# By heddle_status.
my @STATUSES = qw(ok argument no_device no_compiler compile not_found out_of_memory device fault no_data cancelled
    unsupported internal plan deadline file);

sub status  ($self) { return $self->{status} }
sub message ($self) { return $self->{message} }
sub log     ($self) { return $self->{log} }

sub as_string ($self) {
    my $place = $self->{line} ? "$self->{file} line $self->{line}" : $self->{file};
    return $self->{message} =~ s/[.]?\z/ at $place.\n/r;
}

# How many calls lie between the sub that asks and the user's code.
sub _depth () {
    my $depth = 0;
    $depth++ while ( caller $depth + 1 )[0] =~ /\A (?:Heddle|Inline) (?: :: | \z)/x && caller $depth + 2;
    return $depth;
}

sub _new ( $status, $message, $log ) {
    my ( undef, $file, $line ) = caller _depth();
    my %error = ( status => $STATUSES[$status] // 'internal', message => $message, log => $log );
    return bless { %error, file => $file, line => $line }, __PACKAGE__;
}

sub fail ( $status, $message, $log = q{} ) {
    my ($number) = grep { $STATUSES[$_] eq $status } keys @STATUSES;
    die _new( $number, $message, $log );    ## no critic (RequireCarping)
}

sub refuse ($message) {
    return fail( argument => $message );
}

# Whatever warnings the caller has asked for.
sub warn_caller ($message) {
    warn _new( 0, $message, q{} )->as_string;    ## no critic (RequireCarping)
    return;
}

sub _warn ($notices) {
    warnings::warnif_at_level( 'Heddle', _depth(), s/[.]\z//r ) for @$notices;
    return;
}

1;
