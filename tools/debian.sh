# shellcheck shell=bash
# Making the Debian package in dist/. Sourced after building.sh.

: "${build:?}"

# debian_relations STAGE, which is debian/heddle in some folder, as dpkg-shlibdeps expects. The command works without
# GDAL, so what its module links is only recommended.
debian_relations() (
    cd "$1/../.." || exit
    touch debian/control
    dpkg-shlibdeps -O -xheddle --warnings=0 "$1"/usr/{bin/heddle,lib/libheddle{.so.1,-{cpu,cudart,cupti}.so}} \
        -dRecommends "$1/usr/lib/libheddle-gdal.so" | sed 's/^shlibs:\([A-Za-z]*\)=/\1: /'
)

pack_deb() {
    local version architecture relations stage=$build/stage/deb/debian/heddle
    need dpkg-shlibdeps:dpkg-dev
    version=$(<VERSION) architecture=$(dpkg --print-architecture)
    rm -rf "$stage"
    (umask 022 && install_product "$stage/usr" && mkdir "$stage/DEBIAN")
    cp LICENSE "$stage/usr/share/doc/heddle/copyright"
    echo "libheddle 1 heddle (>= $version)" >"$stage/DEBIAN/shlibs"
    echo "activate-noawait ldconfig" >"$stage/DEBIAN/triggers"
    relations=$(debian_relations "$stage")
    cat >"$stage/DEBIAN/control" <<END
Package: heddle
Version: $version
Architecture: $architecture
Maintainer: The Heddle project
Section: libs
Priority: optional
Installed-Size: $(du --summarize --apparent-size "$stage/usr" | cut --fields 1)
$relations
Description: checked CUDA kernels from strings, and exact k-means
 The library with its headers, its compiler for the CPU, and the heddle
 command. A GPU needs NVIDIA's driver and NVRTC, but no toolkit.
END
    dpkg-deb --root-owner-group -Zzstd -z9 --build "$stage" dist >/dev/null
    say "Wrote dist/heddle_${version}_$architecture.deb"
}
