# shellcheck shell=bash
# Installing what a command needs, and building. Sourced by ./dev and its scripts, which work in $root.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build
python=$build/venv/bin/python
cpu_plugin=lib/libheddle-cpu.so
export HEDDLE_TEST_DATA=${HEDDLE_TEST_DATA:-$(dirname "$root")/shared/data}

say() { printf 'dev: %s\n' "$*" >&2; }

die() {
    say "$@"
    exit 1
}

misuse() {
    say "$@"
    exit 2
}

# need [PROGRAM:]PACKAGE... installs the Debian packages that are missing. A PROGRAM on the path stands for its package.
need() {
    local wanted missing=()
    for wanted; do
        if [[ $wanted == *:* ]]; then
            command -v "${wanted%:*}" >/dev/null || missing+=("${wanted#*:}")
        elif [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$wanted" 2>/dev/null) != installed* ]]; then
            missing+=("$wanted")
        fi
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        say "There is no apt here. If the next step fails, install what Debian calls: ${missing[*]}"
        return
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "Installing with apt: ${missing[*]}"
    "${apt[@]}" update >&2 || say "Some of apt's lists could not be updated."
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 ||
        die "The installation failed. As root, run: apt-get install ${missing[*]}"
}

need_venv() {
    "$python" -c 'import pip' 2>/dev/null && return
    python3 -c 'import ensurepip' 2>/dev/null || need python3-venv
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        die "This command needs Python 3.11 or later as python3, and found $(python3 --version)."
    python3 -m venv --clear "$build/venv"
}

# pip_once STAMP REQUIREMENTS [OPTION...] installs the given lines, unless the file STAMP shows that it was done.
pip_once() {
    [[ -f $1 && $(<"$1") == "$2" ]] && return
    say "Installing with pip, under build/: ${2//$'\n'/ }"
    "$python" -m pip install --quiet --disable-pip-version-check --upgrade --requirement <(echo "$2") "${@:3}" >&2
    echo "$2" >"$1"
}

# need_python GROUP puts tools/requirements/GROUP.txt into the virtual environment of $python.
need_python() {
    need_venv
    pip_once "$build/venv/$1.stamp" "$(<"tools/requirements/$1.txt")"
}

# The tests of locales look for it through LOCPATH, so that the system's locales stay as they are.
need_decimal_comma_locale() {
    [[ -f $build/locale/de_DE.UTF-8/LC_NUMERIC ]] && return
    need locales
    mkdir -p "$build/locale"
    localedef --inputfile de_DE --charmap UTF-8 "$build/locale/de_DE.UTF-8"
}

library_packages=(c++:g++ cmake:cmake ninja:ninja-build libboost-dev libfmt-dev libxxhash-dev nlohmann-json3-dev)
plugin_packages=(libboost-context-dev libclang-19-dev libzstd-dev llvm-19-dev zlib1g-dev)
cli_packages=(libcli11-dev libgdal-dev)
arm_packages=(aarch64-linux-gnu-g++:g++-aarch64-linux-gnu libcli11-dev)
windows_packages=(x86_64-w64-mingw32-g++-posix:g++-mingw-w64-x86-64-posix)
test_packages=(libgmock-dev libgtest-dev)

# With paths made relative, every checkout shares ccache's results.
export CCACHE_BASEDIR=$root

configure() {
    local ccache launcher=
    if ccache=$(command -v ccache); then
        # ccache's manual asks for this with precompiled headers.
        launcher="env;CCACHE_SLOPPINESS=pch_defines,time_macros;$ccache"
    fi
    cmake --preset "$1" --log-level=WARNING -DCMAKE_{C,CXX}_COMPILER_LAUNCHER="$launcher" \
        -DHEDDLE_PRECOMPILE_HEADERS=ON >/dev/null
}

# compile FOLDER TARGET...
compile() {
    cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:2}"
}

# A build/ that is configured for the library, the plug-in and the command keeps its settings.
configure_for_product() {
    need "${library_packages[@]}" "${plugin_packages[@]}" "${cli_packages[@]}"
    grep --quiet --no-messages "$cpu_plugin" "$build/build.ninja" || configure product
}

# All that is installed.
build_product() {
    configure_for_product
    compile "$build" heddle-product
}

configure_for_development() {
    need "${library_packages[@]}" "${plugin_packages[@]}" "${cli_packages[@]}" "${test_packages[@]}"
    configure release
}

build_for_development() {
    configure_for_development
    compile "$build" "$@"
}

# build_for_arm PRESET TARGET... cross-builds them into build/arm, with the library and the command.
build_for_arm() {
    need "${library_packages[@]}" "${arm_packages[@]}"
    configure "$1"
    compile "$build/arm" heddle-product "${@:2}"
}

configure_for_windows() {
    need "${library_packages[@]}" "${windows_packages[@]}"
    configure windows
}

# build_for_windows [TARGET...] cross-builds them into build/windows, with bin/heddle.dll.
build_for_windows() {
    configure_for_windows
    compile "$build/windows" heddle "$@"
}

# copy_stripped FOLDER PATH... copies programs and libraries from build/ to the same places under FOLDER.
copy_stripped() {
    (cd "$build" && cp --archive --parents --target-directory "$1" "${@:2}")
    local file
    while read -r file; do
        strip --strip-unneeded "$file"
    done < <(elf_files "$1")
}

# require_licences BUILD
require_licences() {
    [[ ! -s $1/licenses/missing.txt ]] || die "A package needs the licences that Debian has in: $(<"$1/licenses/missing.txt")"
}

# install_product PREFIX [FOLDER]
install_product() {
    require_licences "${2:-$build}"
    cmake --install "${2:-$build}" --prefix "$1" --strip >/dev/null
}

# add_licences FOLDER BUILD PART... adds those that cmake/Licences.cmake has gathered for the parts.
add_licences() {
    local part
    require_licences "$2"
    for part in "${@:3}"; do
        install -D --mode 644 --target-directory "$1/licenses" "$2/licenses/$part"/*
    done
}

elf_files() {
    local file
    find "$@" -type f | while read -r file; do
        if cmp --silent --bytes 4 "$file" <(printf '\177ELF'); then
            echo "$file"
        fi
    done
}

# run_each SCRIPT PART... runs the script once for each part, also after a failure, and names those that failed.
run_each() {
    local part start failed=()
    for part in "${@:2}"; do
        say "Running $part"
        start=$SECONDS
        "$1" "$part" || failed+=("$part")
        say "$part took $((SECONDS - start)) s"
    done
    ((${#failed[@]} == 0)) || die "Failed: ${failed[*]}"
}
