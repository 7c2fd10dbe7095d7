# shellcheck shell=bash
# Building the Python package under build/python, and its wheel. Sourced after building.sh.

: "${build:?}" "${root:?}" "${python:?}"

python_stage=$build/python

# configure_python FOLDER INTERPRETER
configure_python() {
    need_python wheel
    [[ -f $("$2" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] || need python3-dev
    cmake -S "$root/bindings/python" -B "$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DHEDDLE_PREFIX="$build" \
        -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" -DPython_EXECUTABLE="$2" \
        -Dnanobind_DIR="$("$python" -m nanobind --cmake_dir)" >/dev/null
}

# The package's folder has links to its sources and to the built product.
build_python() {
    local package=$python_stage/heddle
    build_product
    need_python python
    configure_python "$python_stage" "$python"
    compile "$python_stage" all
    find "$package" -maxdepth 1 -type l -delete
    ln --symbolic --relative "$root"/bindings/python/heddle/*.* "$build"/{bin,lib} "$package"
    touch "$python_stage/built"
}

is_python_built() {
    local stamp=$python_stage/built
    [[ -f $stamp && -z $(find "$root/bindings/python" "$root/include" -newer "$stamp" -not -name '*.py') ]]
}

is_wheel_current() {
    local wheels=(dist/heddle_gpu-*.whl)
    [[ -f ${wheels[0]} && -z $(find bindings/python pyproject.toml "$build"/{bin/heddle,lib/libheddle*} \
        -newer "${wheels[0]}" -type f -not -name '*.pyc') ]]
}

use_built_python() {
    export PYTHONPATH=$python_stage${PYTHONPATH:+:$PYTHONPATH}
}

# It takes the product that is built already, where pip would build it anew.
pack_wheel() {
    local prefix=$build/stage/wheel
    build_product
    need_python wheel
    rm -rf "$prefix" dist/heddle_gpu-*.whl
    install_product "$prefix"
    "$python" -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist \
        --config-settings cmake.source-dir=bindings/python --config-settings build.targets=_native \
        --config-settings "cmake.define.HEDDLE_PREFIX=$prefix" "$root"
    say "Wrote $(echo dist/heddle_gpu-*.whl)"
}
