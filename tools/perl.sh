# shellcheck shell=bash
# Staging and building the two Perl distributions under build/perl. Sourced after building.sh.

: "${build:?}"

perl_stage=$build/perl
perl_distributions=(Heddle Inline-CUDA)
perl_packages=(perl:perl make:make libinline-c-perl)
perl_libraries=(libheddle.so.1 libheddle-cpu.so libheddle-cudart.so)

# stamp_perl_version NAME. Inline::CUDA's major number is one higher, so that it ranks above the 0.16 that it replaces.
stamp_perl_version() {
    local file major rest
    IFS=. read -r major rest <VERSION
    for file in Makefile.PL "lib/${1/-//}.pm"; do
        sed --in-place "s/'HEDDLE_VERSION'/'$major.$rest'/; s/'INLINE_VERSION'/'$((major + 1)).$rest'/" "$perl_stage/$1/$file"
        touch --reference "bindings/perl/$1/$file" "$perl_stage/$1/$file"
    done
}

# stage_perl_distribution NAME lays out what its tarball holds. Files keep their times, so that make redoes little.
stage_perl_distribution() {
    local library manifest folder=$perl_stage/$1
    manifest=$(
        find "bindings/perl/$1" -type f -printf '%P\n' | sort
        printf '%s\n' LICENSE MANIFEST
        [[ $1 != Heddle ]] || printf 'native/%s\n' "${perl_libraries[@]}" heddle/{heddle,host_code}.h
    )
    [[ -f $folder/MANIFEST && $(<"$folder/MANIFEST") == "$manifest" && $folder/MANIFEST -nt VERSION ]] ||
        rm -rf "$folder"
    mkdir -p "$folder"
    cp --archive "bindings/perl/$1/." LICENSE "$folder"
    echo "$manifest" >"$folder/MANIFEST"
    stamp_perl_version "$1"
    [[ $1 == Heddle ]] || return 0
    mkdir -p "$folder/native/heddle"
    cp --archive include/heddle/*.h "$folder/native/heddle"
    for library in "${perl_libraries[@]}"; do
        [[ $folder/native/$library -nt $build/lib/$library ]] ||
            strip --strip-unneeded -o "$folder/native/$library" "$build/lib/$library"
    done
}

use_built_perl() {
    local heddle=$perl_stage/Heddle/blib
    export PERL5LIB=$heddle/lib:$heddle/arch:$perl_stage/Inline-CUDA/blib/lib${PERL5LIB:+:$PERL5LIB}
}

is_perl_built() {
    local stamp=$perl_stage/built
    [[ -f $stamp && -z $(find "${root:?}"/{bindings/perl,VERSION} "${perl_libraries[@]/#/$build/lib/}" -follow -newer "$stamp") ]]
}

build_perl() {
    need "${perl_packages[@]}"
    build_product
    use_built_perl
    local name
    for name in "${perl_distributions[@]}"; do
        stage_perl_distribution "$name"
        (
            cd "$perl_stage/$name" &&
                { [[ Makefile -nt Makefile.PL ]] || perl Makefile.PL; } &&
                make --silent --jobs "$(nproc)"
        ) >/dev/null || return
    done
    touch "$perl_stage/built"
}

# pack_for_perl writes both tarballs into dist/.
pack_for_perl() {
    local name tarball folder=$build/stage/perl
    build_perl
    rm -rf "$folder"
    mkdir -p "$folder" dist
    for name in "${perl_distributions[@]}"; do
        copy_perl_distribution "$name" "$folder"
        if [[ $name == Heddle ]]; then
            add_licences "$folder/$name" "$build" heddle heddle-cpu
            (cd "$folder/$name" && find licenses -type f >>MANIFEST)
        fi
        (cd "$folder/$name" && perl Makefile.PL && make --silent dist COMPRESS=gzip) >/dev/null
        tarball=$(basename "$folder/$name"/*.tar.gz)
        mv "$folder/$name/$tarball" dist
        say "Wrote dist/$tarball"
    done
}

# copy_perl_distribution NAME FOLDER leaves out what was built.
copy_perl_distribution() {
    mkdir -p "$2/$1"
    (cd "$perl_stage/$1" && xargs --arg-file MANIFEST cp --parents --target-directory "$2/$1")
}
