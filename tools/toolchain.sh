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

# Sets $micromamba to the user's own, or else to a download.
find_micromamba() {
    micromamba=$(command -v micromamba) && return
    micromamba=$(cache_folder)/micromamba-$micromamba_version/micromamba
    [ ! -x "$micromamba" ] || return 0

    have curl || fail "curl is needed to download micromamba"
    releases=https://github.com/mamba-org/micromamba-releases/releases/download
    url=${HELIPAD_MICROMAMBA_URL:-$releases/$micromamba_version/micromamba-$platform}
    say "Downloading micromamba from $url"
    mkdir -p "$(dirname "$micromamba")"
    curl --fail --location --retry 3 --progress-bar --output "$micromamba.part" "$url" ||
        fail "could not download micromamba. Put it on PATH, or set HELIPAD_MICROMAMBA_URL to a mirror"
    if [ "$(sha256sum <"$micromamba.part")" != "$micromamba_sha256  -" ]; then
        rm "$micromamba.part"
        fail "$url is not micromamba $micromamba_version for $platform: its SHA-256 should be $micromamba_sha256"
    fi
    chmod +x "$micromamba.part"
    mv "$micromamba.part" "$micromamba"
}

# Changes with the packages that are asked for, and not with comments.
environment_fingerprint() {
    { grep -v '^ *#' "$root/environment.yml" && echo "$platform $glibc_version"; } | cksum | cut -d ' ' -f 1
}

# A receipt marks a folder as ours to replace, and holds the fingerprint once the install is complete.
toolchain_needs_install() {
    if [ -f "$receipt" ]; then
        [ "$(cat "$receipt")" != "$fingerprint" ]
    else
        [ -z "$(ls -A "$toolchain" 2>/dev/null)" ]
    fi
}

install_toolchain() (
    mkdir -p "$toolchain" || fail "cannot create $toolchain; set HELIPAD_TOOLCHAIN to another folder"
    exec 9<"$toolchain"
    if have flock && ! flock -n 9; then
        say "Waiting for another install into $toolchain"
        flock 9
    fi
    toolchain_needs_install || return 0

    find_micromamba
    say "Installing the toolchain into $toolchain (once; about 3 GB)"
    : >"$receipt"
    rm -rf "${toolchain:?}"/*
    mkdir "$toolchain/conda-meta"
    : >"$toolchain/conda-meta/history"
    "$micromamba" install --yes --prefix "$toolchain" --file "$root/environment.yml" \
        "sysroot_$platform=$glibc_version" >&2 || fail "the toolchain was not installed; run the command again to retry"
    echo "$fingerprint" >"$receipt"
)

use_toolchain() {
    detect_platform
    fingerprint=$(environment_fingerprint)
    toolchain=$(realpath -ms "${HELIPAD_TOOLCHAIN:-$(cache_folder)/toolchain-$fingerprint}")
    case $toolchain in *[[:space:]:,\;]*)
        refuse "the compiler cannot live in '$toolchain'; set HELIPAD_TOOLCHAIN to a path without spaces or any of :,;"
        ;;
    esac
    receipt=$toolchain/.helipad-receipt
    if toolchain_needs_install; then install_toolchain; fi
    [ -x "$toolchain/bin/clang++" ] ||
        refuse "$toolchain holds something other than the toolchain; set HELIPAD_TOOLCHAIN to a new or empty folder"
    export CONDA_PREFIX="$toolchain" PATH="$toolchain/bin:$PATH"
}

# configure PRESET FOLDER: starts afresh when the toolchain has changed or the checkout has moved.
configure() {
    origin="$root $toolchain $(cat "$receipt" 2>/dev/null || true)"
    if [ -f "$2/.origin" ] && [ "$(cat "$2/.origin")" != "$origin" ]; then rm -rf "$2"; fi
    if [ ! -f "$2/build.ninja" ]; then
        say "Configuring"
        cmake -S "$root" --preset "$1" --log-level=WARNING >&2 || fail "CMake could not configure $2"
    fi
    printf '%s\n' "$origin" >"$2/.origin"
}
