#!/usr/bin/env bash
# A bundle's run.sh. It installs nothing and writes nothing into the bundle.
set -euo pipefail
bundle=$(dirname "$(realpath "$0")")
python=python3
# shellcheck source=tools/running.sh
source "$bundle/tools/running.sh"

# has_python WHAT MODULE... says what is missing when the answer is no.
has_python() {
    local module
    if ! command -v "$python" >/dev/null; then
        echo "Cannot run $1: there is no $python on the path." >&2
        return 1
    fi
    for module in "${@:2}"; do
        if ! "$python" -c "import $module" 2>/dev/null; then
            echo "Cannot run $1: $("$python" --version) cannot import $module." >&2
            return 1
        fi
    done
}

# The gdal bundle has no room for the CPU plug-in, so the core bundle runs all the tests that need no GDAL.
run_command_tests() {
    local marks="not gdal"
    [[ ! -d share/gdal ]] || marks="gdal and not cpu_plugin"
    has_python "the command's tests" pytest numpy tifffile ckwrap || return
    # pytest gives 5 when the filter leaves it nothing. count_tests fails if that is so everywhere.
    run_cli_tests --quiet -k "$1" -m "$marks" || (($? == 5))
}

# Builds both Perl distributions in a folder that goes when the shell exits.
build_perl() {
    local name
    [[ -d $bundle/perl ]] || return 0
    perl_folder=$(mktemp --directory)
    trap 'rm -rf "$perl_folder"' EXIT
    cp --recursive "$bundle"/perl/* "$perl_folder"
    export PERL5LIB=$perl_folder/Heddle/blib/lib:$perl_folder/Heddle/blib/arch:$perl_folder/Inline-CUDA/blib/lib
    PERL5LIB+=:$perl_folder/modules
    for name in Heddle Inline-CUDA; do
        (cd "$perl_folder/$name" && perl Makefile.PL && make --jobs "$(nproc)") >/dev/null
    done
}

run_tests() {
    local program status=0
    enter_tests "$bundle"
    shopt -s nullglob
    for program in bin/test-*; do
        echo "== $program"
        "$bundle/$program" --gtest_brief=1 "--gtest_filter=*$1*" || status=1
    done
    [[ ! -d tests/cli ]] || run_command_tests "$1" || status=1
    [[ ! -d tests/python ]] || run_python_tests --quiet -k "$1" tests/python || status=1
    [[ ! -d managed ]] || run_dotnet_tests managed "$1" || status=1
    [[ ! -d perl ]] || run_perl_tests "$perl_folder" "$1" || status=1
    # Each program has printed its own counts, so Python is not needed for the sum.
    ! command -v "$python" >/dev/null || count_tests || status=1
    return $status
}

export PATH=$bundle/bin:$PATH
[[ -d $bundle/perl ]] || export HEDDLE_LIBRARY=$bundle/lib/libheddle.so
if [[ -d $bundle/share/gdal ]]; then
    export GDAL_DATA=$bundle/share/gdal PROJ_DATA=$bundle/share/proj GDAL_DRIVER_PATH=disable
    export HEDDLE_TEST_DATA=${HEDDLE_TEST_DATA:-$bundle/data}
fi
if [[ -d $bundle/dotnet ]]; then
    # A bare machine has no ICU.
    export DOTNET_ROOT=$bundle/dotnet PATH=$bundle/dotnet:$PATH DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
fi
if version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null); then
    export PYTHONPATH=$bundle/python/$version${PYTHONPATH:+:$PYTHONPATH}
fi

build_perl
if [[ ${1:-} == exec && $# -gt 1 ]]; then
    "${@:2}"
    exit
fi
cd "$bundle"
# Each runs in a subshell, since it sets an exit trap of its own.
case $#:${1:-} in
    [12]:test) (run_tests "${2:-}") ;;
    [12]:bench)
        if [[ -d perl || -d bench/python ]] || compgen -G "bin/bench-*" >/dev/null; then
            [[ ! -d bench/tuning ]] ||
                has_python "the benchmarks written in Python" numpy ckwrap threadpoolctl || true
            (run_benchmarks "$bundle" "${2:-}")
        else
            echo "This bundle has no benchmarks. They are in the core, cpu, dotnet, perl and python bundles."
        fi
        ;;
    *)
        echo "Usage: run.sh test [FILTER] | bench [FILTER] | exec CMD..." >&2
        exit 2
        ;;
esac
