# shellcheck shell=bash
# How tests and benchmarks are run, in a checkout and in a bundle alike. The current folder has tests/, bench/ and
# tools/; PREFIX has bin/, lib/ and locale/; $python is the interpreter.

: "${python:?}"

# enter_scratch PREFIX keeps what a run writes out of the user's home, in a folder that goes when the shell exits.
enter_scratch() {
    scratch=$(mktemp --directory)
    trap 'rm -rf "$scratch"' EXIT
    export HEDDLE_CACHE_DIR=$scratch/kernels CUDA_CACHE_PATH=$scratch/driver
    export XDG_CACHE_HOME=$scratch/cache XDG_DATA_HOME=$scratch/data PYTHONDONTWRITEBYTECODE=1 PYTHONUNBUFFERED=1
    export PATH=$1/bin:$PATH
    [[ ! -d $1/lib ]] || export HEDDLE_LIBRARY=$1/lib/libheddle.so
}

# enter_tests PREFIX. Each runner then leaves a JUnit report in $reports, for count_tests.
enter_tests() {
    enter_scratch "$1"
    reports=$scratch/reports
    export GTEST_OUTPUT=xml:$reports/ LOCPATH=$1/locale LANG=C.UTF-8
    unset "${!LC_@}"
}

run_cli_tests() {
    "$python" -m pytest tests/cli --junitxml "$reports/cli.xml" --basetemp "$scratch/cli" "$@"
}

run_python_tests() {
    "$python" -m pytest --junitxml "$reports/python.xml" --basetemp "$scratch/python" "$@"
}

# run_dotnet_tests FOLDER FILTER runs both builds of the binding, and then one under constant compacting collections.
run_dotnet_tests() {
    local status=0 net8=$1/release_net8.0/Heddle.Tests.dll standard=$1/release_netstandard2.0/Heddle.Tests.dll
    dotnet "$net8" --report "$reports/net8.xml" "$2" || status=1
    dotnet "$standard" --quick --report "$reports/netstandard.xml" "$2" || status=1
    dotnet "$net8" --collect --quick --report "$reports/collecting.xml" "$2" || status=1
    return $status
}

# run_prove FOLDER FILTER SUBFOLDER... runs the tests whose file names contain FILTER, and keeps what they print.
run_prove() (
    cd "$1" || exit
    mapfile -t files < <(find "${@:3}" -name '*.t' -name "*$2*" | sort)
    ((${#files[@]})) || exit 0
    EXTENDED_TESTING=1 PERL_TEST_HARNESS_DUMP_TAP=$reports/tap/${1##*/} prove --jobs "$(nproc)" "${files[@]}"
)

# run_perl_tests FOLDER FILTER runs those of both distributions, which are built there.
run_perl_tests() {
    local status=0
    run_prove "$1/Heddle" "$2" t xt || status=1
    run_prove "$1/Inline-CUDA" "$2" t xt || status=1
    return $status
}

count_tests() {
    "$python" tools/count_tests.py "$reports"
}

# run_benchmarks PREFIX FILTER goes on after a failure, so that one fault does not cost the other figures.
run_benchmarks() {
    local program status=0
    enter_scratch "$1"
    # These would hold OpenBLAS, a peer, to slower kernels than the processor has.
    unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
    shopt -s nullglob
    for program in "$1"/bin/bench-*; do
        "$program" ${2:+"$2"} || status=1
    done
    for program in bench/*/*_bench.py; do
        PYTHONPATH=bench/builtins${PYTHONPATH:+:$PYTHONPATH} "$python" "$program" ${2:+"$2"} || status=1
    done
    for program in bench/*/*_bench.pl; do
        perl "$program" ${2:+"$2"} || status=1
    done
    return $status
}
