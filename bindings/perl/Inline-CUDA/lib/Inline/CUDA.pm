package Inline::CUDA;

use v5.28;
use warnings;
use experimental 'signatures';

# Above that of the Inline::CUDA that this takes the place of, so that `use Inline::CUDA 0.16` holds.
our $VERSION = 'INLINE_VERSION';    # Filled in when the distribution is laid out.

use parent 'Inline::C';

use Heddle ();
use Heddle::Error 'refuse';
use Inline::CUDA::Kernels;
use Inline::CUDA::Machine;
use Inline::CUDA::Options;
use Inline::CUDA::Source;

# By package, and by the full name of each sub.
my %latest;

# With no suffix, Inline leaves the cache to `load`. Its own would miss a changed option or include.
sub register (@) {
    return { language => 'CUDA', aliases => [qw(Cuda cuda)], type => 'interpreted', suffix => q{} };
}

# USING replaces this for one source. Inline cannot put an inherited one back.
sub get_parser ($self) {
    return $self->SUPER::get_parser;
}

# Inline looks for the parsers' short names under the language's.
for my $name (qw(RecDescent RegExp Pegex)) {
    my $parser = "Inline::C::Parser::$name";
    $INC{"Inline/CUDA/Parser/$name.pm"} = __FILE__;    ## no critic (RequireLocalizedPunctuationVars)
    no strict 'refs';                                  ## no critic (ProhibitNoStrict)
    *{"Inline::CUDA::Parser::${name}::register"}   = sub (@) { return { overrides => ['get_parser'] } };
    *{"Inline::CUDA::Parser::${name}::get_parser"} = sub ($self) {
        require( $parser =~ s{::}{/}gr . '.pm' );
        return $parser->can('get_parser')->($self);
    };
}

sub validate ( $self, %given ) {
    $self->{options} = Inline::CUDA::Options->new( $self, \%given );
    local $self->{CONFIG}{BUILD_NOISY} = 0;
    $self->SUPER::validate(%given);
    return;
}

# Inline calls this only in a folder where it has met the earlier Inline::CUDA.
sub build ($self) {
    return $self->mkpath( $self->{API}{location} =~ s{[^/\\]*\z}{}r );
}

sub info ($self) {
    my $binding = $self->_bind;
    return "It takes the route $binding->{route}, since $binding->{reason}.\nIt binds: @{ $binding->{subs} }\n";
}

sub load ($self) {
    my $binding = $self->_bind;
    my $package = $self->{API}{pkg};
    $latest{$_} = $binding for $package, map { "${package}::$_" } $binding->{subs}->@*;
    print {*STDERR} "Inline::CUDA took the route $binding->{route}, since $binding->{reason}.\n"
        if $self->{options}{is_noisy};
    return;
}

sub _bind ($self) {
    return $self->{binding} if $self->{binding};
    my $error;
    {
        # A die must not pass this, which would undo the exit status that it sets.
        local ( $_, $@, $?, $! );    ## no critic (RequireInitializationForLocalVars)
        $self->{binding} = eval {
            my $source = Inline::CUDA::Source->new($self);
            $self->_bind_host_code($source) // $self->_bind_kernels($source);
        };
        $error = $@;
    }
    return $self->{binding} // die $error;    ## no critic (RequireCarping)
}

sub _bind_host_code ( $self, $source ) {
    my $asked = $self->{options}{ROUTE};
    return if $asked eq 'kernels';
    my $binding;
    if (   $source->host_functions
        || $self->{ILSM}{XSMODE}
        || $self->{ILSM}{AUTOWRAP}
        || $self->{ILSM}{XS}{BOOT} )
    {
        require Inline::CUDA::Extension;
        my ( $route, $reason, $warning )
            = Inline::CUDA::Machine::route_for_host_code( $self->{options}, $self->{API}{directory} );
        my $subs = Inline::CUDA::Extension->new( $self, $source, $route )->load;
        $binding = { route => $route, reason => $reason, subs => $subs } if $subs;
        state $has_warned;
        Heddle::Error::warn_caller($warning) if $binding && $warning && $self->{CONFIG}{WARNINGS} && !$has_warned++;
    }
    refuse(   "The route $asked is for host functions, but the source has none that Perl can call. "
            . "For kernels, HEDDLE_DEVICE chooses the device." )
        if !$binding && $asked ne 'auto';
    return $binding;
}

sub _bind_kernels ( $self, $source ) {
    my $reason
        = $self->{options}{ROUTE} eq 'kernels'
        ? 'ROUTE asks for it'
        : 'the source has no host function that Perl can call';
    my %bound = eval { Inline::CUDA::Kernels::bind_all( $self, $source ) };
    return { route => 'kernels', reason => $reason, %bound } if %bound;
    my ( $error, @unbound ) = ( $@, $source->host_functions );
    die $error if !@unbound || !ref $error || $self->{options}{ROUTE} ne 'auto';    ## no critic (RequireCarping)
    return Heddle::Error::fail(
        $error->status,
        "Perl cannot call any of the host functions (@unbound), since each is static "
            . 'or has a type that no typemap knows. So the source was taken for kernels alone. '
            . $error->message,
        $error->log
    );
}

sub _binding_for ($name) {
    my $package = caller 1;
    return $latest{ defined $name ? "${package}::$name" : $package } // $latest{ $name // q{} } // {};
}

sub route  ( $class, $name = undef ) { return _binding_for($name)->{route} }
sub reason ( $class, $name = undef ) { return _binding_for($name)->{reason} }
sub module ( $class, $name = undef ) { return _binding_for($name)->{module} }

1;
