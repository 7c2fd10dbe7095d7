use v5.28;
use warnings;

use ExtUtils::MakeMaker;

WriteMakefile(
    NAME             => 'Inline::CUDA',
    VERSION_FROM     => 'lib/Inline/CUDA.pm',
    ABSTRACT_FROM    => 'lib/Inline/CUDA.pod',
    LICENSE          => 'apache_2_0',
    MIN_PERL_VERSION => '5.028',
    PREREQ_PM        => { Heddle => 'HEDDLE_VERSION', Inline => '0.80', 'Inline::C' => '0.78' },
);
