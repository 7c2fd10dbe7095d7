package Inline::CUDA::Outline;

# What Inline::C may bind of a source: its top level, less bodies, templates and all that belongs to the device.

use v5.28;
use warnings;
use experimental 'signatures';

my $COMMENT = qr{ /[*] .*? [*]/ | // [^\n]* }sx;
my $LITERAL
    = qr{ R"([^(\s]*)[(] .*? [)]\g{-1}" | " (?: [^"\\\n]++ | \\. )*+ " | (?<!\d)' (?: [^'\\\n]++ | \\. )*+ ' }sx;
my $DIRECTIVE = qr{ ^ [ \t]* [#] (?: [^\n\\/]++ | $COMMENT | \\\r?\n | [\\/] )*+ }msx;

# The result has `text`, and the `names` of the functions that are defined for the host alone.
sub new ( $class, $source ) {
    my %hidden = map { $_ => 1 } qw(__global__ __device__ template constexpr main);
    my $self = bless { text => q{}, names => [], hidden => \%hidden, depth => 0, head => q{}, branches => [] }, $class;
    while ( $source =~ / \G (?: (?<directive>$DIRECTIVE) | $COMMENT | (?<literal>$LITERAL) | (?<token>\w+|.) ) /gsx ) {
        my ( $directive, $token ) = ( $+{directive}, $+{token} // ( defined $+{literal} ? q{""} : q{ } ) );
        if ( defined $directive ) {
            $self->_follow( $directive =~ s/$COMMENT/ /gr =~ s/\A\s*[#]\s*//r );
        }
        elsif ( !grep { $_->{is_off} } $self->{branches}->@* ) {
            $self->_read($token);
        }
    }
    return $self;
}

sub _follow ( $self, $directive ) {
    my $branches = $self->{branches};
    push @$branches, { depth => $self->{depth}, is_off => scalar $directive =~ /\A if \s+ 0 \s* \z/x }
        if $directive =~ /\Aif/;
    pop @$branches if $directive =~ /\Aendif/;

    # Each branch may open a brace for the same body.
    ( $self->{depth}, $branches->[-1]{is_off} ) = ( $branches->[-1]{depth}, 0 ) if $directive =~ /\Ael/ && @$branches;

    # A macro for a qualifier hides what follows it. One that has a whole kernel does not.
    my ( $name, $body ) = $directive =~ /\A define \s+ (\w+) (.*)/sx or return;
    $self->{hidden}{$name} = 1 if $body !~ /[{;]/ && $body !~ /__host__/ && $self->_is_hidden($body);
    return;
}

sub _is_hidden ( $self, $text ) {
    return scalar grep { $self->{hidden}{$_} } $text =~ /\w+/g;
}

sub _read ( $self, $token ) {
    my $head = $self->{head};
    if ( $self->{depth} > 0 ) {
        $self->{depth} += $token eq '{' ? 1 : $token eq '}' ? -1 : 0;
    }
    elsif ( $token =~ /\A[{};]\z/ ) {
        my $is_body = $token eq '{' && $head !~ / (?: extern \s* "" | namespace ) \s* \z/x;
        $self->_keep( $head, $is_body ) if $head =~ /[)] \s* (?:noexcept \s*)? \z/x;
        $self->@{qw(depth head)} = ( $is_body ? 1 : 0, q{} );
    }
    else {

        # A macro's call on a line of its own needs no semicolon.
        my ($called)
            = $token =~ /\A\w/
            ? $head  =~ /\A \s* (?!__)(\w+) \s* ( [(] (?: [^()]++ | (?2) )* [)] ) \s* \n \s* \z/x
            : ();
        $self->{head} = ( $called && !$self->{hidden}{$called} ? "\n" : $head ) . $token;
    }
    return;
}

sub _keep ( $self, $head, $has_body ) {
    my $is_for_both = $head =~ /\b__host__\b/ && $head =~ s/\b__device__\b//g;
    return if $self->_is_hidden($head);
    $head =~ s/ extern \s* "" | \b (?: __host__ | noexcept ) \b | (?<=[(]) \s* void \s* (?=[)]) //gx;
    push $self->{names}->@*, $head =~ /(\w+) \s* [(]/x if $has_body && !$is_for_both;
    $self->{text} .= $head . ( $has_body ? " {}\n" : ";\n" );
    return;
}

1;
