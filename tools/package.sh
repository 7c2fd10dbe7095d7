#!/usr/bin/env bash
# ./dev package [arm|nvrtc|perl|python]
set -euo pipefail
source tools/building.sh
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

mkdir -p dist
case ${1:-} in
    "")
        build_product heddle
        pack_tarball "$build" "$(uname -m)"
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
    perl) pack_for_perl ;;
    python) pack_wheel ;;
    *) misuse "package takes \"arm\", \"nvrtc\", \"perl\", \"python\" or nothing, not \"$1\"." ;;
esac
