use v5.28;
use warnings;

use Config;
use ExtUtils::MakeMaker;

# ./dev package puts Heddle's C headers and native libraries into native/.
my @libraries = glob 'native/lib*';
die "native/ is missing. Build from the tarball that ./dev package makes.\n" if !@libraries;
die "OS unsupported: this tarball carries Heddle's library for 64-bit Linux on x86-64.\n"
    if $Config{archname} !~ /\A x86_64-linux (?! -gnux32 )/x;

my @sources = glob 'src/*.c';

WriteMakefile(
    NAME             => 'Heddle',
    VERSION_FROM     => 'lib/Heddle.pm',
    ABSTRACT_FROM    => 'lib/Heddle.pod',
    LICENSE          => 'apache_2_0',
    MIN_PERL_VERSION => '5.028',
    META_MERGE       => { 'meta-spec' => { version => 2 }, prereqs => { runtime => { suggests => { PDL => 0 } } } },
    INC              => '-Inative',
    OBJECT           => join( q{ }, map { s/[.]c\z/\$(OBJ_EXT)/r } 'Heddle.c', @sources ),
    LDFROM           => '$(OBJECT) native/libheddle.so.1 -pthread',
    H                => [ glob 'src/*.h native/heddle/*.h' ],
    PM               => {
        ( map { $_ => s{\Alib/}{\$(INST_LIB)/}r } glob 'lib/*.pm lib/*.pod lib/Heddle/*.pm' ),
        ( map { $_ => s{\Anative/}{\$(INST_ARCHAUTODIR)/}r } @libraries ),
    },
    depend => { 'Heddle.c' => join q{ }, glob 'xs/*.xsh' },
    clean  => { FILES      => 'src/*$(OBJ_EXT)' },
);

# MakeMaker's own rule leaves each object in the top folder.
sub MY::postamble {
    my $rule = <<'END';
%1$s$(OBJ_EXT): %1$s.c
	$(CCCMD) $(CCCDLFLAGS) "-I$(PERL_INC)" $(DEFINE) -o $@ %1$s.c
END
    return join "\n", map { sprintf $rule, s/[.]c\z//r } @sources;
}
