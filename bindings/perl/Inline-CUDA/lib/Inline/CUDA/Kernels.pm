package Inline::CUDA::Kernels;

# The route for a source that has only kernels: each becomes a sub that launches it.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Error;

sub bind_all ( $inline, $source ) {
    my $options = $inline->{options};
    my @flags   = map { s/\A-isystem/-I/r =~ s/\A-include/--pre-include=/r =~ s/\A-std=gnu/-std=c/r }
        grep { /\A -(?: [DUI] | isystem | include | std= )/x } $options->compiler_flags;

    # Inline::C has put Perl's own headers among those that the options ask for.
    my $heading = $inline->{ILSM}{AUTO_INCLUDE} =~ s/^[#]include [ ] "(?:EXTERN|perl|XSUB|INLINE)[.]h"$//gmxr;
    my $module  = Heddle->compile(
        $heading . $source->placed_text,
        name            => $inline->{API}{script},
        flags           => [ @flags, $options->arithmetic_flags ],
        include_folders => [ $source->folders ],
    );
    print {*STDERR} $module->log if $options->{is_noisy};
    my $prefix = $inline->{ILSM}{XS}{PREFIX} // q{};
    my @subs;
    for my $kernel ( $module->kernels ) {
        my $name = $kernel->name =~ s/\A\Q$prefix\E(?=.)//r;
        if ( $name !~ /\A[\w:]+\z/ ) {
            Heddle::Error::warn_caller(
                "The kernel $name has no name that a sub can take. Reach it through Inline::CUDA->module.")
                if $inline->{CONFIG}{WARNINGS};
            next;
        }
        no strict 'refs';          ## no critic (ProhibitNoStrict)
        no warnings 'redefine';    ## no critic (ProhibitNoWarnings)
        *{"$inline->{API}{pkg}::$name"} = sub { return $kernel->launch(@_) };
        push @subs, $name;
    }
    return ( module => $module, subs => \@subs );
}

1;
