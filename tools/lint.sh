#!/usr/bin/env bash
# ./dev lint [LINTER]
set -euo pipefail
source tools/building.sh
source tools/dotnet.sh
source tools/python.sh

linters=(format layers python shell dotnet perl tidy)

# list_sources PATHSPEC... sets $sources to the matching files that git tracks, or would.
list_sources() {
    need git:git
    local listing file
    listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "$@")
    sources=()
    while read -r file; do
        [[ ! -f $file ]] || sources+=("$file")
    done <<<"$listing"
}

case ${1:-} in
    "") run_each "$0" "${linters[@]}" ;;
    format)
        need clang-format-19:clang-format-19
        list_sources '*.'{c,h,cpp,hpp,cu,cuh}
        clang-format-19 --dry-run --Werror "${sources[@]}"
        ;;
    layers)
        need_venv
        list_sources '*.'{c,h,cpp,hpp,cu,cuh,xs,xsh} ':!'{tests,bench,cmake,tools}/
        "$python" tools/layers.py "${sources[@]}"
        ;;
    python)
        need_python lint
        need_python python
        status=0
        "$python" -m ruff check --no-cache || status=1
        "$python" -m ruff format --no-cache --diff || status=1
        list_sources '*.py' '*.pyi' ':!tests/'
        "$python" -m mypy --cache-dir "$build/mypy" "${sources[@]}" || status=1
        exit $status
        ;;
    shell)
        need shellcheck:shellcheck
        list_sources dev .ci/run '*.sh'
        shellcheck --external-sources "${sources[@]}"
        ;;
    dotnet)
        need_dotnet || exit 0
        # The build runs the analysers, with warnings as errors.
        build_dotnet_solution
        dotnet format whitespace "$solution" --no-restore --verify-no-changes
        dotnet format style "$solution" --no-restore --verify-no-changes
        ;;
    perl)
        need perlcritic:libperl-critic-perl
        list_sources '*.'{pm,pl,t,PL}
        perlcritic --quiet --profile bindings/perl/.perlcriticrc "${sources[@]}"
        ;;
    tidy)
        need clang-tidy-19:clang-tidy-19 clang-19:clang-19
        need_venv
        configure_for_development
        # Sources include what the build generates. Ninja has a target for all that must precede a target's objects.
        mapfile -t generators < <(ninja -C "$build" -t targets all | grep -o '^cmake_object_order_depends_[^:]*')
        compile "$build" "${generators[@]}" tidy-scope
        configure_for_windows
        configure_python "$python_stage" "$python"
        "$python" tools/tidy.py "$build" "$build/windows" "$python_stage"
        ;;
    *) misuse "There is no linter \"$1\". The linters are: ${linters[*]}." ;;
esac
