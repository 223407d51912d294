# `./dev sdk`. Expects $root, $build and `compile`. A package NAME is the function package_NAME and a word below.

# shellcheck source=tools/sdk_unity.sh
. "$root/tools/sdk_unity.sh"

all_packages='c godot unity npm server'
all_platforms='linux windows macos'
sdk=$build/sdk
quickjs_version=0.17.0
quickjs_sha256=92212ea9a257a387a35abca50505d59ad9edddba4580e064929d396511b89dcf

# The targets that zig builds for a platform.
zig_targets() {
    case $1 in
    linux) echo "x86_64-linux-gnu.$glibc_version" ;;
    windows) echo x86_64-windows-gnu ;;
    macos) echo aarch64-macos.13.0 x86_64-macos.13.0 ;;
    esac
}

# sdk [NAME...]: without the name of a package it builds them all, and the same goes for platforms.
sdk() {
    packages='' platforms=''
    for name; do
        if is_one_of "$name" "$all_packages"; then
            packages="$packages $name"
        elif is_one_of "$name" "$all_platforms"; then
            platforms="$platforms $name"
        else
            refuse "'$name' is neither a package ($all_packages) nor a platform ($all_platforms)"
        fi
    done
    platforms=${platforms:-$all_platforms}

    use_toolchain
    # First, because it empties a stale build folder.
    configure release "$build"
    for package in ${packages:-$all_packages}; do
        staging=$build/sdk-staging/$package
        rm -rf "$staging"
        mkdir -p "$staging" "$sdk"
        "package_$package"
    done
    say "The packages are in $sdk"
    ls "$sdk"
}

is_one_of() {
    for word in $2; do [ "$word" != "$1" ] || return 0; done
    return 1
}

# Sets $zig. It compiles the C and C++ libraries of each target once, and keeps them in its cache.
use_zig() {
    use_tools sdk
    zig=$tools/bin/zig
    ZIG_GLOBAL_CACHE_DIR=${ZIG_GLOBAL_CACHE_DIR:-$(cache_folder)/zig}
    export ZIG_GLOBAL_CACHE_DIR ZIG_LOCAL_CACHE_DIR="$ZIG_GLOBAL_CACHE_DIR"
}

# Sets $quickjs to the source of quickjs-ng: the folder that HELIPAD_QUICKJS_SOURCE names, or else a download.
find_quickjs() {
    quickjs=$(realpath -m "${HELIPAD_QUICKJS_SOURCE:-$(cache_folder)/quickjs-$quickjs_version}")
    [ ! -f "$quickjs/quickjs.c" ] || return 0
    [ -z "${HELIPAD_QUICKJS_SOURCE:-}" ] || refuse "HELIPAD_QUICKJS_SOURCE is '$quickjs', which has no quickjs.c"
    download "https://api.github.com/repos/quickjs-ng/quickjs/tarball/v$quickjs_version" "$quickjs_sha256" \
        "$quickjs.tar.gz" "Set HELIPAD_QUICKJS_SOURCE to a folder with the source of quickjs-ng $quickjs_version"
    mkdir -p "$quickjs.part"
    tar --extract --strip-components=1 --file "$quickjs.tar.gz" --directory "$quickjs.part"
    mv -T "$quickjs.part" "$quickjs"
}

# copy_library PLATFORM OUTPUT FOLDER: copies what zig builds into its folder OUTPUT, and builds it if it is stale.
# Sets $zig_build to one of its build folders.
copy_library() {
    use_zig
    find_quickjs
    library_platform=$1 library_output=$2 library_folder=$3
    set --
    for target in $(zig_targets "$library_platform"); do
        zig_build=$build/zig/$target
        configure zig "$zig_build" -DHELIPAD_ZIG="$zig" -DHELIPAD_ZIG_TARGET="$target" \
            -DHELIPAD_QUICKJS_SOURCE="$quickjs"
        say "Building the libraries for $target"
        cmake --build "$zig_build" >&2
        set -- "$@" "$zig_build/$library_output"/*
    done
    mkdir -p "$library_folder"
    if [ "$library_platform" = macos ]; then
        llvm-lipo -create "$@" -output "$library_folder/$(basename "$1")"
    else
        cp "$@" "$library_folder"
    fi
}

# copy_licenses FILE FOLDER: ours, and those of what the libraries hold.
copy_licenses() {
    cmake --install "$zig_build" --prefix "$staging/c" >/dev/null
    cp "$staging/c/LICENSE" "$1"
    cp -R "$staging/c/licenses" "$2"
}

package_c() {
    for name in $platforms; do copy_library "$name" lib "$staging/helipad-c/lib/$name"; done
    cmake --install "$zig_build" --prefix "$staging/helipad-c" >/dev/null
    cmake -E chdir "$staging" cmake -E tar cf "$sdk/helipad-c.zip" --format=zip helipad-c
}

package_godot() {
    addon=$staging/addons/helipad
    cp -R "$root/client_sample/godot/addons" "$staging"
    for name in $platforms; do copy_library "$name" godot "$addon/bin/$name"; done
    copy_licenses "$addon/LICENSE" "$addon/licenses"
    # Godot would complain of a library that is named and missing.
    for name in $all_platforms; do
        is_one_of "$name" "$platforms" || sed -i "/^$name\./d; s/\"$name\", //; s/, \"$name\"//" "$addon/helipad.gdextension"
    done
    cmake -E chdir "$staging" cmake -E tar cf "$sdk/helipad-godot.zip" --format=zip addons
}

package_npm() {
    say "Packing the npm package"
    rm -f "$sdk"/helipad-client-*.tgz
    npm pack "$root/client_sample/web" --pack-destination "$sdk" --loglevel=error >&2
}

# For this machine's processor, whatever the platforms.
package_server() {
    compile --target programs
    version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
    name=helipad-server-$version-linux-$(uname -m)
    cmake --install "$build" --prefix "$staging/$name" >/dev/null
    rm -f "$sdk"/helipad-server-*.tar.gz
    tar --create --gzip --owner=0 --group=0 --file "$sdk/$name.tar.gz" --directory "$staging" "$name"
}
