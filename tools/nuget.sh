# shellcheck shell=bash
# Making the NuGet packages in dist/. Sourced after building.sh and dotnet.sh.

: "${build:?}" "${cpu_plugin:?}"

recipes=bindings/dotnet/packages

package_file() { echo "dist/$1.$(<VERSION).nupkg"; }

# begin_package ID TARGETS empties $stage for it, and adds the file that a consumer's build imports.
begin_package() {
    stage=$build/stage/$1
    rm -rf "$stage"
    # Older projects import only from build/, and those that get the package through another only from buildTransitive/.
    install -D --mode 644 "$recipes/$2" "$stage/build/$1.targets"
    mkdir "$stage/buildTransitive"
    echo "<Project><Import Project=\"../build/$1.targets\" /></Project>" >"$stage/buildTransitive/$1.targets"
}

# end_package ID [OPTION...]
end_package() {
    cp "$recipes/$1.nuspec" "$stage"
    dotnet restore "$recipes/Pack.csproj" --disable-build-servers --verbosity quiet
    dotnet pack "$recipes/Pack.csproj" --disable-build-servers --verbosity quiet --output dist \
        -property:NuspecFile="$stage/$1.nuspec" "${@:2}"
    say "Wrote $(package_file "$1")"
}

pack_heddle() {
    local framework
    build_for_windows
    build_dotnet bindings/dotnet/Heddle
    begin_package Heddle Native.targets
    for framework in net8.0 netstandard2.0; do
        install -D --mode 644 --target-directory "$stage/lib/$framework" \
            "$build/dotnet/bin/Heddle/release_$framework"/Heddle.{dll,xml}
    done
    install -D --strip "$build/lib/libheddle.so" "$stage/runtimes/linux-x64/native/libheddle.so"
    # Windows would take heddle.dll and Heddle.dll for one file where they are published to one folder.
    install -D "$build/windows/bin/heddle.dll" "$stage/runtimes/win-x64/native/libheddle.dll"
    add_licences "$stage" "$build/windows" heddle
    end_package Heddle
}

pack_cpu_compiler() {
    begin_package Heddle.CpuCompiler Native.targets
    install -D --strip --target-directory "$stage/runtimes/linux-x64/native" "$build/$cpu_plugin"
    add_licences "$stage" "$build" heddle-cpu
    end_package Heddle.CpuCompiler
}

# is_current ID INPUT... tells whether the package is newer than those files, and than all that says how it is made.
is_current() {
    local file
    file=$(package_file "$1")
    [[ -f $file && -z $(find "${@:2}" "$recipes" tools/nuget.sh LICENSE -newer "$file") ]]
}

# pack_for_nuget makes Heddle and the package that it depends on.
pack_for_nuget() {
    build_product
    pack_heddle
    is_current Heddle.CpuCompiler "$build/$cpu_plugin" || pack_cpu_compiler
}

# fetch_nvrtc RUNTIME PLATFORM... puts NVIDIA's wheels into build/nvrtc-wheels/RUNTIME.
fetch_nvrtc() {
    local folder=$build/nvrtc-wheels/$1 platforms=("${@:2}")
    pip_once "$folder/stamp" "$(grep --invert-match -e cupti -e nvml tools/requirements/nvrtc.txt)" \
        --target "$folder" "${platforms[@]/#/--platform=}" --only-binary :all: --no-deps
}

pack_nvrtc() {
    local version linux=$build/nvrtc-wheels/linux-x64 windows=$build/nvrtc-wheels/win-x64
    version=$(sed --quiet 's/^nvidia-cuda-nvrtc==//p' tools/requirements/nvrtc.txt)
    need_venv
    fetch_nvrtc linux-x64 manylinux2014_x86_64 manylinux2010_x86_64
    fetch_nvrtc win-x64 win_amd64
    begin_package Heddle.Nvrtc Headers.targets
    cp "$recipes/Native.targets" "$stage/build"
    # The wheels' files are named for their sonames, so they need no links. The .alt ones are a second build.
    install -D --target-directory "$stage/runtimes/linux-x64/native" "$linux"/nvidia/*/lib/libnvrtc{,-builtins}.so.*
    install -D --target-directory "$stage/runtimes/win-x64/native" \
        "$windows"/nvidia/*/bin/x86_64/nvrtc{64_*_0,-builtins64_*[0-9]}.dll
    # Both systems have the same headers for kernels. The driver's are for the host, and cuda.h may not be copied.
    cp --recursive "$linux"/nvidia/*/include "$stage"
    rm "$stage"/include/cuda{,[[:upper:]]*}.h
    cp "$linux/nvidia_cuda_nvrtc-$version.dist-info/licenses/License.txt" "$stage/LICENSE.txt"
    end_package Heddle.Nvrtc -property:NvrtcVersion="$version"
}
