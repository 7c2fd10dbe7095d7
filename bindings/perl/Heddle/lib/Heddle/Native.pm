package Heddle::Native;

# Loads the native library, and then the XS part that calls it.

use v5.28;
use warnings;
use experimental 'signatures';

use DynaLoader ();

# The library finds its plug-ins beside itself, so all three are installed in one folder.
sub library () {
    state $path
        = $ENV{HEDDLE_LIBRARY}
        || ( grep { -f } map { "$_/auto/Heddle/libheddle.so.1" } grep { !ref } @INC )[0]
        || die "Heddle's native library is not under auto/Heddle in \@INC. Install Heddle again.\n";
    return $path;
}

sub load ($version) {

    # The XS part then finds it by its name, so that no path is built into either.
    DynaLoader::dl_load_file( library(), 0 )
        or die "Heddle's native library cannot be loaded: ${\ DynaLoader::dl_error() }\n";
    local @Heddle::ISA = 'DynaLoader';
    return Heddle->bootstrap($version);
}

1;
