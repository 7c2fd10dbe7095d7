#!/usr/bin/env bash
# ./dev test [SUITE]
set -euo pipefail
source tools/building.sh
source tools/running.sh
source tools/dotnet.sh
source tools/nuget.sh
source tools/perl.sh
source tools/python.sh

suites=(core cli asan tsan arm windows dotnet perl python packages docs promises)
# tests/arm/NAME.filter lists the tests of each that run under emulation.
arm_programs=(test-algorithms test-runtime)

need_nvrtc() {
    if [[ -z ${HEDDLE_NVRTC:-} ]] && ! compgen -G "${CUDA_HOME:-/usr/local/cuda}/lib64/libnvrtc.so.*" >/dev/null; then
        pip_once "$build/nvrtc/stamp" "$(<tools/requirements/nvrtc.txt)" --target "$build/nvrtc"
        export HEDDLE_NVRTC=$build/nvrtc
    fi
}

# run_ctest FOLDER [LAUNCHER...]
run_ctest() {
    "${@:2}" ctest --test-dir "$1" --output-on-failure --no-tests=error --timeout 1200 --parallel "$(nproc)"
}

run_sanitized() {
    # Tests ask for too much memory and fork after threads on purpose. The CUDA driver maps memory in ASan's gap.
    export ASAN_OPTIONS=allocator_may_return_null=1:protect_shadow_gap=0 UBSAN_OPTIONS=print_stacktrace=1
    # GCC 12 guesses where a loaded library's thread-local storage lies, and its leak check crashes on a wrong guess.
    ASAN_OPTIONS+=:intercept_tls_get_addr=0
    export TSAN_OPTIONS=allocator_may_return_null=1:die_after_fork=0:halt_on_error=1
    TSAN_OPTIONS+=":suppressions='$root/tests/support/tsan.supp'"
    # Sanitizers cannot start under the wide address randomisation of some kernels. Containers may forbid the cure.
    local launcher=(setarch --addr-no-randomize)
    "${launcher[@]}" true 2>/dev/null || launcher=()
    run_ctest "$build/$1" "${launcher[@]}"
}

run_emulated() {
    local program filter status=0 emulated=$build/arm/emulated
    mkdir -p "$emulated"
    for program in heddle "${arm_programs[@]}"; do
        ln --symbolic --relative --force tools/emulate_arm.sh "$emulated/$program"
    done
    for program in "${arm_programs[@]}"; do
        filter=$(grep --invert-match '^#' "tests/arm/$program.filter" | paste --serial --delimiters :)
        GTEST_FILTER=${GTEST_FILTER:-$filter} timeout 1200 "$emulated/$program" --gtest_brief=1 || status=1
    done
    HEDDLE_ARM_COMMAND=$emulated/heddle "$python" -m pytest tests/arm --junitxml "$reports/arm.xml" \
        --basetemp "$scratch/arm" --override-ini 'pythonpath=bench/builtins tests/cli' || status=1
    return $status
}

need_nvrtc_for_windows() {
    need_venv
    pip_once "$build/windows/nvrtc/stamp" "$(grep cuda-nvrtc tools/requirements/nvrtc.txt)" \
        --target "$build/windows/nvrtc" --platform win_amd64 --only-binary :all:
}

run_under_wine() {
    HEDDLE_WINDOWS_BUILD=$build/windows "$python" -m pytest tests/windows --junitxml "$reports/windows.xml" \
        --basetemp "$scratch/windows"
}

run_dotnet() {
    local status=0 programs=$build/dotnet/bin/Heddle.Tests
    run_dotnet_tests "$programs" "${DOTNET_TEST_FILTER:-}" || status=1
    mono "$programs/release_netstandard2.0/Heddle.Tests.dll" --quick --report "$reports/mono.xml" \
        "${DOTNET_TEST_FILTER:-}" || status=1
    "$python" -m pytest tests/dotnet --junitxml "$reports/dotnet.xml" --basetemp "$scratch/dotnet" || status=1
    return $status
}

run_perl() {
    local status=0
    unset HEDDLE_LIBRARY
    run_perl_tests "$perl_stage" "${PERL_TEST_FILTER:-}" || status=1
    HEDDLE_BUILD=$build run_prove . "${PERL_TEST_FILTER:-}" tests/perl || status=1
    return $status
}

# These suites reach every language, and share the helpers of the command's tests.
run_with_built_paths() {
    ./dev exec python -m pytest "$1" --junitxml "$reports/python.xml" --basetemp "$scratch/python" \
        --override-ini 'pythonpath=tests/cli'
}

run_suite() {
    local run
    case $1 in
        core)
            build_for_development heddle-product tests/all
            run=(run_ctest "$build")
            ;;
        cli)
            need gdalinfo:gdal-bin
            need_python test
            build_for_development heddle-product examples/all stand-ins
            run=(run_cli_tests)
            ;;
        asan | tsan)
            # The plug-in is not sanitized: see docs/development.md.
            build_for_development heddle-cpu
            configure "$1"
            compile "$build/$1" all
            ln --symbolic --relative --force "$build/$cpu_plugin" "$build/$1/$cpu_plugin"
            run=(run_sanitized "$1")
            ;;
        arm)
            need qemu-aarch64:qemu-user googletest
            need_python test
            build_for_development heddle-cli
            build_for_arm arm-tests "${arm_programs[@]}"
            run=(run_emulated)
            ;;
        windows)
            need wine:wine wine64
            need_python test
            need_nvrtc_for_windows
            build_for_development answers
            build_for_windows tests/windows/all
            run=(run_under_wine)
            ;;
        dotnet)
            need_dotnet || return 0
            need Xvfb:xvfb xdotool:xdotool
            need_python test
            build_for_development heddle-product stand-ins
            build_dotnet_solution
            pack_for_nuget
            is_current Heddle.Nvrtc tools/requirements/nvrtc.txt || pack_nvrtc
            run=(run_dotnet)
            ;;
        perl)
            need pdl libtest-pod-perl
            build_for_development heddle-product stand-ins
            pack_for_perl
            run=(run_perl)
            ;;
        python)
            need_python test
            build_for_development heddle-product stand-ins
            build_python
            use_built_python
            export HEDDLE_BUILD=$build
            run=(run_python_tests tests/python)
            ;;
        packages)
            need git:git pkg-config:pkgconf
            need_python test
            tools/package.sh native
            is_wheel_current || pack_wheel
            run=(run_python_tests tests/packages)
            ;;
        docs)
            need gdalinfo:gdal-bin
            need_python test
            build_for_development heddle-product examples/all stand-ins
            build_python
            run=(run_with_built_paths tests/docs)
            ;;
        promises)
            need clang-19:clang-19
            need_python test
            build_for_development heddle-product stand-ins
            if need_dotnet; then
                build_dotnet bindings/dotnet/Heddle.Tests
            fi
            run=(run_with_built_paths tests/promises)
            ;;
        *) misuse "There is no suite \"$1\". The suites are: ${suites[*]}." ;;
    esac
    need_venv
    need_nvrtc
    need_decimal_comma_locale
    enter_tests "$build"
    local status=0
    "${run[@]}" || status=1
    count_tests || status=1
    return $status
}

if (($#)); then
    run_suite "$1"
else
    run_each "$0" "${suites[@]}"
fi
