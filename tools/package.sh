#!/usr/bin/env bash
# ./dev package [arm]
set -euo pipefail
source tools/building.sh

case ${1:-} in
    "")
        build_product heddle
        built=$build machine=$(uname -m)
        ;;
    arm)
        build_for_arm arm
        built=$build/arm machine=aarch64
        ;;
    *) misuse "package takes \"arm\" or nothing, not \"$1\"." ;;
esac
name=heddle-$(<VERSION)-linux-$machine
stage=$build/stage/$name
rm -rf "$stage"
mkdir -p dist
install_product "$stage" "$built"
tar --create --gzip --owner 0 --group 0 --file "dist/$name.tar.gz" --directory "$build/stage" "$name"
say "Wrote dist/$name.tar.gz"
