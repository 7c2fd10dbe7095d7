#!/usr/bin/env bash
# ./dev package
set -euo pipefail
source tools/building.sh

build_product heddle
name=heddle-$(<VERSION)-linux-$(uname -m)
stage=$build/stage/$name
rm -rf "$stage"
mkdir -p dist
install_product "$stage"
tar --create --gzip --owner 0 --group 0 --file "dist/$name.tar.gz" --directory "$build/stage" "$name"
say "Wrote dist/$name.tar.gz"
