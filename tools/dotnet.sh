# shellcheck shell=bash
# Getting the .NET SDK, and building the .NET projects into build/dotnet. Sourced after building.sh.

: "${build:?}"

solution=bindings/dotnet/Heddle.sln

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_LTTNG=0 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 MSBUILDDISABLENODEREUSE=1 DOTNET_CLI_USE_MSBUILD_SERVER=0

has_dotnet_sdk() {
    [[ $(dotnet --list-sdks 2>/dev/null) ]]
}

# need_dotnet puts an SDK on the path. With none to be had it says how to get one, and returns 1; in CI it exits.
need_dotnet() {
    has_dotnet_sdk && return
    local sdk=$build/dotnet-sdk
    if [[ ! -x $sdk/lib/dotnet/dotnet ]] && command -v micromamba >/dev/null; then
        say "Installing with micromamba, under build/: dotnet-sdk 8"
        micromamba create --yes --quiet --prefix "$sdk" --override-channels --channel conda-forge dotnet-sdk=8 >&2 ||
            die "micromamba could not install the .NET SDK."
    fi
    if [[ -x $sdk/lib/dotnet/dotnet ]]; then
        export DOTNET_ROOT=$sdk/lib/dotnet PATH=$sdk/lib/dotnet:$PATH
        return
    fi
    local remedy="Put the dotnet of SDK 8 on the path (https://dotnet.microsoft.com/download), or install micromamba."
    [[ -z ${CI:-} ]] || die "There is no .NET SDK. $remedy"
    say "Skipping .NET, since there is no SDK. $remedy"
    return 1
}

# build_dotnet PROJECT [OPTION...] builds into build/dotnet/bin/NAME/, and leaves no server running.
build_dotnet() {
    dotnet build "$@" --configuration Release --disable-build-servers --verbosity quiet -consoleLoggerParameters:NoSummary
}

# The window example is built against Mono's assemblies.
build_dotnet_solution() {
    need mono:mono-runtime mono-devel libmono-system-windows-forms4.0-cil
    build_dotnet "$solution"
}

# write_dotnet_starter SCRIPT ASSEMBLY makes a command of a program. Its path is relative to the script's folder.
write_dotnet_starter() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec dotnet "${0%%/*}/%s" "$@"\n' "$2" >"$1"
    chmod +x "$1"
}
