#!/usr/bin/env bash
# ./dev fuzz [TARGET [SECONDS]]
set -euo pipefail
source tools/building.sh

need "${library_packages[@]}" "${test_packages[@]}" clang-19:clang-19 libclang-rt-19-dev
configure fuzz
compile "$build/fuzz" heddle-fuzz
fuzzer=$build/fuzz/bin/heddle-fuzz
mapfile -t targets < <("$fuzzer")
if (($# == 0)); then
    run_each "$0" "${targets[@]}"
    exit
fi
[[ " ${targets[*]} " == *" $1 "* ]] || misuse "There is no target \"$1\". The targets are: ${targets[*]}."
mkdir -p "$build/fuzz/corpus/$1"
"$fuzzer" "--$1" "$build/fuzz/corpus/$1" -max_total_time="${2:-600}" -timeout=10 -close_fd_mask=2 \
    -print_final_stats=1 -verbosity=0 -artifact_prefix="$build/fuzz/$1-"
