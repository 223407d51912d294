# Installs and activates the toolchain that environment.yml describes. Expects $root.

micromamba_version=2.9.0-0
# The oldest glibc that the programs run on. Its package is named by platform, which environment.yml cannot express.
glibc_version=2.28

# Sets $platform, in conda's words, and $micromamba_sha256.
detect_platform() {
    case $(uname -sm) in
    "Linux x86_64")
        platform=linux-64
        micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
        ;;
    "Linux aarch64")
        platform=linux-aarch64
        micromamba_sha256=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7
        ;;
    *) fail "Helipad builds on 64-bit Linux, and this is $(uname -sm). Use the image instead: see docs/guides/docker.md" ;;
    esac
}

# download URL SHA256 FILE ADVICE
download() {
    have curl || fail "curl is needed to download $1"
    say "Downloading $1"
    mkdir -p "$(dirname "$3")"
    curl --fail --location --retry 3 --progress-bar --output "$3.part" "$1" || fail "could not download $1. $4"
    if [ "$(sha256sum <"$3.part")" != "$2  -" ]; then
        rm "$3.part"
        fail "the SHA-256 of $1 should be $2. $4"
    fi
    mv "$3.part" "$3"
}

# Sets $micromamba to the user's own, or else to a download.
find_micromamba() {
    micromamba=$(command -v micromamba) && return
    micromamba=$(cache_folder)/micromamba-$micromamba_version/micromamba
    [ ! -x "$micromamba" ] || return 0

    releases=https://github.com/mamba-org/micromamba-releases/releases/download
    download "${HELIPAD_MICROMAMBA_URL:-$releases/$micromamba_version/micromamba-$platform}" "$micromamba_sha256" \
        "$micromamba" "Put micromamba on PATH, or set HELIPAD_MICROMAMBA_URL to a mirror of $micromamba_version"
    chmod +x "$micromamba"
}

# environment_fingerprint FILE [PACKAGE...]: changes with the packages that are asked for, and not with comments.
environment_fingerprint() {
    { grep -v '^ *#' "$1" && shift && echo "$platform $*"; } | cksum | cut -d ' ' -f 1
}

# A receipt marks a folder as ours to replace, and holds the fingerprint once the install is complete.
receipt=.helipad-receipt

# needs_install FOLDER FINGERPRINT
needs_install() {
    if [ -f "$1/$receipt" ]; then
        [ "$(cat "$1/$receipt")" != "$2" ]
    else
        [ -z "$(ls -A "$1" 2>/dev/null)" ]
    fi
}

# install_environment FOLDER FILE [PACKAGE...]: does nothing if the folder is up to date, or is not ours.
install_environment() (
    folder=$1
    shift
    fingerprint=$(environment_fingerprint "$@")
    needs_install "$folder" "$fingerprint" || return 0
    mkdir -p "$folder" || fail "cannot create $folder; set XDG_CACHE_HOME or HELIPAD_TOOLCHAIN to another folder"
    exec 9<"$folder"
    if have flock && ! flock -n 9; then
        say "Waiting for another install into $folder"
        flock 9
    fi
    needs_install "$folder" "$fingerprint" || return 0

    find_micromamba
    say "Installing the packages of ${1#"$root"/} into $folder (once)"
    : >"$folder/$receipt"
    rm -rf "${folder:?}"/*
    mkdir "$folder/conda-meta"
    : >"$folder/conda-meta/history"
    "$micromamba" install --yes --prefix "$folder" --file "$@" >&2 ||
        fail "the packages were not installed; run the command again to retry"
    echo "$fingerprint" >"$folder/$receipt"
)

use_toolchain() {
    detect_platform
    set -- "$root/environment.yml" "sysroot_$platform=$glibc_version"
    toolchain=$(realpath -ms "${HELIPAD_TOOLCHAIN:-$(cache_folder)/toolchain-$(environment_fingerprint "$@")}")
    case $toolchain in *[[:space:]:,\;]*)
        refuse "the compiler cannot live in '$toolchain'; set HELIPAD_TOOLCHAIN to a path without spaces or any of :,;"
        ;;
    esac
    install_environment "$toolchain" "$@"
    [ -x "$toolchain/bin/clang++" ] ||
        refuse "$toolchain holds something other than the toolchain; set HELIPAD_TOOLCHAIN to a new or empty folder"
    export CONDA_PREFIX="$toolchain" PATH="$toolchain/bin:$PATH"
}

# use_tools NAME: puts the programs of tools/NAME.yml before the toolchain's.
use_tools() {
    use_toolchain
    tools=$(cache_folder)/$1-$(environment_fingerprint "$root/tools/$1.yml")
    install_environment "$tools" "$root/tools/$1.yml"
    PATH=$tools/bin:$PATH
}

# configure PRESET FOLDER [OPTION...]: starts afresh when the toolchain or an option has changed, or the checkout has moved.
configure() (
    preset=$1 folder=$2
    shift 2
    origin="$root $toolchain $(cat "$toolchain/$receipt" 2>/dev/null || true)${*:+ $*}"
    if [ -f "$folder/.origin" ] && [ "$(cat "$folder/.origin")" != "$origin" ]; then rm -rf "$folder"; fi
    if [ ! -f "$folder/build.ninja" ]; then
        say "Configuring"
        cmake -S "$root" -B "$folder" --preset "$preset" --log-level=WARNING "$@" >&2 ||
            fail "CMake could not configure $folder"
    fi
    printf '%s\n' "$origin" >"$folder/.origin"
)
