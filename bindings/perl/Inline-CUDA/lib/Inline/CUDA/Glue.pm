package Inline::CUDA::Glue;

# The XS that makes host functions subs. Inline::C writes it, from an outline that hides the kernels.

use v5.28;
use warnings;
use experimental 'signatures';

use Heddle::Error;
use Inline::CUDA::Command qw(run write_file);

# Perl's headers turn assert off, and have short names that would rename members of the C++ library.
my $BEFORE_PERL = qq{#pragma push_macro("NDEBUG")\n};
my $AFTER_PERL  = <<'END';
#pragma pop_macro("NDEBUG")
#undef assert
#include <assert.h>
#undef do_open
#undef do_close
#undef seed
END

# xsubpp's code sets a variable that it may not use, which is nothing to warn a script's author of.
my $BEFORE_GLUE = <<'END';
#ifdef __NVCC__
#pragma nv_diag_suppress set_but_not_used
#endif
#line 1 "<the glue to Perl>"
END

# Writes glue.cu into `$folder`. Gives undef if there is nothing to bind.
sub generate ( $inline, $source, $heading, $folder ) {
    local $inline->{CONFIG}{BUILD_NOISY} = 0;
    local $inline->{API}{build_dir}      = $folder;
    $inline->get_maps;
    $inline->get_types;
    $inline->{ILSM}{code} = $inline->{STRUCT}{'.any'} ? $source->{text} : $source->outline . "\n";
    $inline->parse;
    my $prefix = $inline->{ILSM}{XS}{PREFIX} // q{};
    my @subs   = map { s/\A\Q$prefix\E//r } ( $inline->{ILSM}{parser}{data}{functions} // [] )->@*;
    return if !@subs && !$inline->{ILSM}{XSMODE} && !$inline->{ILSM}{XS}{BOOT};

    $inline->{ILSM}{code} = $heading . $AFTER_PERL . $source->placed_text . $BEFORE_GLUE;
    $inline->write_Inline_headers;
    my $xs = $inline->{ILSM}{XSMODE} ? $source->{text} : $BEFORE_PERL . $inline->xs_generate;
    write_file( "$folder/glue.xs", $xs );

    # In a process of its own, since it changes the working folder, and exits on an error.
    my @typemaps  = $inline->{ILSM}{MAKEFILE}{TYPEMAPS}->@*;
    my $translate = 'my $xs = ExtUtils::ParseXS->new; $xs->process_file(filename => shift, output => shift, '
        . 'typemap => [@ARGV], linenumbers => 0, prototypes => 0); exit !!$xs->report_error_count';
    my ( $has_succeeded, $log )
        = run( $^X, '-MExtUtils::ParseXS', '-e', $translate, "$folder/glue.xs", "$folder/glue.cu", @typemaps );
    Heddle::Error::fail( compile => "The glue to Perl cannot be made: $log", $log ) if !$has_succeeded;
    return { subs => \@subs, typemaps => \@typemaps };
}

1;
