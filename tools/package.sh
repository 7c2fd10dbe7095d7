#!/usr/bin/env bash
# ./dev package [arm|native|nvrtc|perl|python]
set -euo pipefail
source tools/building.sh
source tools/debian.sh
source tools/dotnet.sh
source tools/nuget.sh
source tools/perl.sh
source tools/python.sh

# pack_tarball FOLDER MACHINE
pack_tarball() {
    local name stage
    name=heddle-$(<VERSION)-linux-$2
    stage=$build/stage/$name
    rm -rf "$stage"
    install_product "$stage" "$1"
    tar --create --gzip --owner 0 --group 0 --file "dist/$name.tar.gz" --directory "$build/stage" "$name"
    say "Wrote dist/$name.tar.gz"
}

pack_native() {
    build_product
    pack_tarball "$build" "$(uname -m)"
    if command -v dpkg >/dev/null; then
        pack_deb
    fi
}

mkdir -p dist
case ${1:-} in
    "")
        pack_native
        pack_wheel
        if [[ $(uname -m) != x86_64 ]]; then
            say "Skipping the Perl and NuGet packages, which are made on x86-64."
            exit
        fi
        pack_for_perl
        if need_dotnet; then
            pack_for_nuget
        fi
        ;;
    arm)
        build_for_arm arm
        pack_tarball "$build/arm" aarch64
        ;;
    nvrtc)
        need_dotnet
        pack_nvrtc
        ;;
    native) pack_native ;;
    perl) pack_for_perl ;;
    python) pack_wheel ;;
    *) misuse "package takes \"arm\", \"native\", \"nvrtc\", \"perl\", \"python\" or nothing, not \"$1\"." ;;
esac
