#!/usr/bin/env bash
# ./dev bundle PART
set -euo pipefail
source tools/building.sh
source tools/dotnet.sh
source tools/perl.sh
source tools/python.sh

part=$1
stage=$build/stage/heddle-$part
archive=dist/heddle-$part.tar.xz
limit_mib=60
gdal_module=lib/libheddle-gdal.so
# Ubuntu 24.04's, the usual system of a rented GPU. Wheels for this machine's Python go in as well.
target_python=3.12

# Every machine has the C and C++ runtimes, and NVIDIA's libraries must be those that suit its driver.
left_to_target='^(lib(c|m|mvec|dl|rt|pthread|resolv|stdc\+\+|gcc_s)\.so|lib(cuda|cublas|nv))'

# Copies the system libraries that the staged files load into lib/carried, and points those files at them. A search
# path in each file, unlike LD_LIBRARY_PATH, leaves the target's own programs alone.
carry_libraries() {
    local files file name path system carried=$stage/lib/carried
    mkdir -p "$carried"
    mapfile -t files < <(elf_files "$stage/bin" "$stage/lib")
    # GDAL links a BLAS that nothing here calls. The reference one is 35 MB smaller than OpenBLAS.
    system=/usr/lib/$(c++ -print-multiarch)
    while read -r name _ path _; do
        if [[ ! $name =~ $left_to_target && ! -e $stage/lib/$name ]]; then
            cp --dereference "$path" "$carried/$name"
        fi
    done < <(LD_LIBRARY_PATH=$system/blas:$system/lapack ldd "${files[@]}" | awk '$2 == "=>" && !seen[$1]++')
    while read -r file; do
        patchelf --add-rpath "\$ORIGIN/$(realpath --relative-to "${file%/*}" "$carried")" "$file"
    done < <(elf_files "$stage/bin" "$stage/lib")
}

# carry_wheels NAME... adds these packages, at their pinned versions, for each Python that the bundle serves.
carry_wheels() {
    local version folder pins
    need_venv
    pins=$(cat tools/requirements/*.txt | grep "${@/#/--regexp=^}" | sort --unique)
    mkdir -p "$stage/python"
    for version in "$target_python" "$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')"; do
        folder=$build/wheels/$part/$version
        pip_once "$folder/stamp" "$pins" --target "$folder" --python-version "$version" --only-binary :all: \
            --no-deps --no-compile
        cp --recursive "$folder" "$stage/python"
    done
}

# carry_command_tests [WHEEL...]
carry_command_tests() {
    cp --recursive --parents pyproject.toml README.md docs/zoning* tests/cli examples bench/builtins/distributions.py "$stage"
    carry_wheels ckwrap tifffile "$@"
}

carry_runner() {
    need_decimal_comma_locale
    cp --recursive "$build/locale" "$stage"
    cp --parents tools/running.sh tools/count_tests.py "$stage"
    cp tools/bundle_run.sh "$stage/run.sh"
}

stage_core() {
    build_for_development all
    copy_stripped "$stage" bin lib
    rm -f "$stage"/bin/{bench-dotnet,test-fuzz}
    rm "$stage/$gdal_module" "$stage"/bin/{test,bench}-cpu*
    cp --parents bench/*/*.py bench/tuning/matmul.cu "$stage"
    rm -r "$stage/bench/python"  # They need the binding, which the python bundle has.
    # The peers, and as much of what Kernel Tuner needs as its brute force imports.
    carry_command_tests threadpoolctl flash-kmeans kernel-tuner attrs jsonschema python-constraint2 \
        referencing rpds-py xmltodict
}

# PoCL, a peer, does not fit: with its own Clang and LLVM it packs to over 40 MiB. The benchmark says if it is absent.
stage_cpu() {
    build_for_development all
    install_product "$stage"
    rm "$stage/$gdal_module"
    local programs=("$build"/bin/{test,bench}-cpu*)
    copy_stripped "$stage" "${programs[@]#"$build"/}"
}

stage_gdal() {
    [[ -d $HEDDLE_TEST_DATA ]] || die "The gdal bundle needs test rasters. Set HEDDLE_TEST_DATA to their folder."
    need gdalinfo:gdal-bin
    build_product
    install_product "$stage"
    rm "$stage/$cpu_plugin" "$stage/lib/libheddle-cudart.so"
    local programs
    programs=$(dirname "$(command -v gdalinfo)")
    elf_files "$programs"/{gdal*,ogr2ogr} | xargs --delimiter '\n' cp --target-directory "$stage/bin"
    mkdir -p "$stage/share/proj"
    cp --recursive --dereference "$(gdal-config --datadir)" "$stage/share/gdal"
    # PROJ's grids shift between datums, which nothing here does.
    cp "$(gdal-config --prefix)"/share/proj/proj.{db,ini} "$stage/share/proj"
    cp --recursive --dereference --no-preserve mode "$HEDDLE_TEST_DATA" "$stage/data"
    carry_command_tests
}

# The host, and the SDK's newest runtime without its debugging and tracing libraries.
carry_dotnet_runtime() {
    local version folder runtime=shared/Microsoft.NETCore.App
    read -r _ version folder < <(dotnet --list-runtimes | grep '^Microsoft.NETCore.App ' | tail --lines 1)
    folder=${folder:1:-1}
    mkdir -p "$stage/dotnet/$runtime"
    cp --recursive --dereference "${folder%/"$runtime"}"/{dotnet,host} "$stage/dotnet"
    cp --recursive --dereference "$folder/$version" "$stage/dotnet/$runtime"
    rm -f "$stage/dotnet/$runtime/$version"/{createdump,libmscordaccore.so,libmscordbi.so,libcoreclrtraceptprovider.so}
}

# carry_dotnet_program COMMAND PROJECT adds the program, and a script in bin/ that starts it.
carry_dotnet_program() {
    local name=${2##*/}
    build_dotnet "$2"
    cp --recursive "$build/dotnet/bin/$name/release" "$stage/managed/$name"
    write_dotnet_starter "$stage/bin/$1" "../managed/$name/$name.dll"
}

stage_dotnet() {
    need_dotnet
    build_product
    install_product "$stage"
    rm "$stage/$gdal_module"
    carry_dotnet_runtime
    mkdir "$stage/managed"
    build_dotnet bindings/dotnet/Heddle.Tests
    cp --recursive "$build"/dotnet/bin/Heddle.Tests/release_* "$stage/managed"
    carry_dotnet_program bench-dotnet bindings/dotnet/Heddle.Benchmarks
    carry_dotnet_program zones examples/dotnet/Zones
}

# An XS module suits one Perl, so run.sh builds it where it runs. For that reason PDL cannot come.
stage_perl() {
    local name module
    build_perl
    mkdir -p "$stage/perl/modules"
    for name in "${perl_distributions[@]}"; do
        copy_perl_distribution "$name" "$stage/perl"
    done
    for module in Inline.pm Inline Parse/RecDescent.pm; do
        (cd "$(perl -MConfig -e 'print $Config{vendorlibexp}')" && cp --recursive --parents "$module" "$stage/perl/modules")
    done
    rm -f "$stage"/perl/modules/Inline/Pdl*
    cp --parents bench/perl/*.{c,pl} "$stage"
}

# The extension suits one Python, so it is built for the target's too.
interpreter_for_target() {
    local prefix=$build/python$target_python
    if [[ ! -x $prefix/bin/python ]]; then
        command -v micromamba >/dev/null || die "The python bundle needs micromamba, to get Python $target_python."
        say "Installing Python $target_python with micromamba, under build/"
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "python=$target_python" >&2
    fi
    echo "$prefix/bin/python"
}

stage_python() {
    local for_target=$build/python-for-target folder
    build_python
    configure_python "$for_target" "$(interpreter_for_target)"
    compile "$for_target" all
    install_product "$stage"
    rm "$stage/$gdal_module" "$stage/lib/libheddle-cudart.so"
    carry_wheels dask= distributed locket partd tblib tornado zict
    for folder in "$stage"/python/*; do
        mkdir "$folder/heddle"
        cp bindings/python/heddle/*.* {"$python_stage","$for_target"}/heddle/_native.*.so "$folder/heddle"
        ln --symbolic --relative "$stage"/{bin,lib} "$folder/heddle"
    done
    cp --recursive --parents pyproject.toml README.md docs/python.md tests/python tests/runtime/kernels.cu \
        bench/python bench/builtins/{heddle_c,timing}.py "$stage"
}

case $part in
    core | cpu | dotnet | perl | python) compression=-1 ;;
    gdal) compression=-3 ;;
    *) misuse "There is no bundle \"$part\". The bundles are core, cpu, gdal, dotnet, perl and python." ;;
esac

need patchelf:patchelf xz:xz-utils
rm -rf "$stage" "$archive"
mkdir -p "$stage" dist
"stage_$part"
carry_runner
[[ $part == perl ]] || carry_libraries
tar --create --owner 0 --group 0 --exclude __pycache__ --directory "$build/stage" "heddle-$part" |
    xz --threads 0 "$compression" >"$stage.tar.xz"
size_mib=$(($(stat --format %s "$stage.tar.xz") / 1024 / 1024))
((size_mib < limit_mib)) || die "$stage.tar.xz has $size_mib MiB, and a bundle must stay under $limit_mib MiB."
mv "$stage.tar.xz" "$archive"
say "Wrote $archive, under $((size_mib + 1)) MiB"
