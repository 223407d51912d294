#!/bin/sh
# check.sh [CHECK...]: uses the packages of `./dev sdk`, and the last commit, as a project outside the checkout would.
# Run it outside the toolchain. It needs the system's cc and c++, Wine, godot and its godot-template-release.
# HELIPAD_SERVER names another server to fly on.
set -eu
root=$(realpath "$(dirname "$0")/../..")
build=$root/build
. "$root/tools/common.sh"
. "$root/tools/toolchain.sh"
. "$root/tools/sdk.sh"

all_checks='linux windows macos godot git_c git_cpp'
for check; do is_one_of "$check" "$all_checks" || refuse "name a check: $all_checks"; done
[ -f "$sdk/helipad-c.zip" ] || refuse "run ./dev sdk first"

# The toolchain is named by its paths, so that the projects below see none of it.
toolchain=$("$root/dev" exec printenv CONDA_PREFIX)
cmake=$toolchain/bin/cmake
nm=$toolchain/bin/llvm-nm
scratch=$(mktemp -d)
server_id=
trap '[ -z "$server_id" ] || kill "$server_id"; rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

cd "$scratch"
mkdir "a game" server
package="$scratch/a game/helipad-c"
"$cmake" -E chdir "a game" "$cmake" -E tar xf "$sdk/helipad-c.zip"
if [ -z "${HELIPAD_SERVER:-}" ]; then
    tar --extract --strip-components=1 --directory server --file "$sdk"/helipad-server-*.tar.gz
    HELIPAD_SERVER=$scratch/server/bin/helipad-server
fi

# build_project SOURCE FOLDER [OPTION...]
build_project() {
    source=$1 folder=$2
    shift 2
    "$cmake" -S "$source" -B "$folder" -G Ninja -DCMAKE_MAKE_PROGRAM="$toolchain/bin/ninja" "$@"
    "$cmake" --build "$folder"
}

# cross_build TARGET: builds the package's example.
cross_build() (
    use_zig
    build_project "$package/example" "$1" -DCMAKE_PREFIX_PATH="$package" -DCMAKE_BUILD_TYPE=Release \
        --toolchain "$root/cmake/platforms/zig.cmake" -DHELIPAD_ZIG="$zig" -DHELIPAD_ZIG_TARGET="$1"
)

# start_server [OPTION...]: sets $port. Each flight gets a server of its own, whose helicopter is on its pad.
start_server() {
    [ -z "$server_id" ] || kill "$server_id"
    log=$(mktemp -p "$scratch")
    "$HELIPAD_SERVER" serve --port 0 "$@" >"$log" 2>&1 &
    server_id=$!
    for _ in $(seq 100); do
        port=$(sed -n 's/.*listening on 127.0.0.1:\([0-9]*\).*/\1/p' "$log")
        [ -z "$port" ] || return 0
        sleep 0.1
    done
    fail "the server did not start: $(cat "$log")"
}

# fly COMMAND...: runs the C example, whose own prediction would not prove that the server has flown. It finishes only
# if it predicts, so the second flight shows that QuickJS works.
fly() {
    for world in '' "$root/tests/sdk/controller.toml"; do
        start_server ${world:+--world "$world"}
        output=$(timeout 120 "$@" 127.0.0.1 "$port") || fail "the flight failed: $output"
        echo "$output"
        echo "$output" | grep -qE '^the server has the [a-z]+ at [23][0-9]\.' || fail "the server saw no climb"
    done
}

# expect_exports PLATFORM: reads the names that its library exports.
expect_exports() {
    sed -n 's/^HELIPAD_API .* \(helipad_[a-z0-9_]*\)(.*/\1/p' "$package/include/helipad.h" | sort >declared
    sort | diff declared - || fail "the $1 library's exports differ from helipad.h"
}

check_linux() {
    "$nm" --dynamic --defined-only --just-symbol-name "$package/lib/linux/libhelipad.so" | expect_exports Linux
    newest=$("$nm" --dynamic "$package/lib/linux/libhelipad.so" | sed -n 's/.*@GLIBC_//p' | sort -V | tail -n 1)
    printf '%s\n' "$newest" "$glibc_version" | sort -VC || fail "the Linux library needs glibc $newest"

    build_project "$package/example" linux -DCMAKE_PREFIX_PATH="$package" \
        -DCMAKE_C_FLAGS='-Wall -Wextra -Wpedantic -Werror'
    fly linux/fly
    cc "$root/tests/sdk/errors.c" -I "$package/include" -L "$package/lib/linux" -lhelipad -o errors
    LD_LIBRARY_PATH=$package/lib/linux ./errors
}

check_windows() {
    "$toolchain/bin/llvm-readobj" --coff-exports "$package/lib/windows/helipad.dll" | sed -n 's/^ *Name: //p' |
        expect_exports Windows
    target=$(zig_targets windows)
    cross_build "$target"
    (
        use_zig
        "$zig" cc -target "$target" -O2 -s "$root/tests/sdk/errors.c" -I "$package/include" \
            "$package/lib/windows/helipad.lib" -o "$target/errors.exe"
    )
    export WINEPREFIX="$scratch/wine" WINEDEBUG=-all
    wine "$target/errors.exe"
    fly wine "$target/fly.exe"
    wineserver --wait
}

# It only links.
check_macos() {
    for processor in arm64 x86_64; do
        "$toolchain/bin/llvm-objdump" --macho --exports-trie --arch=$processor "$package/lib/macos/libhelipad.dylib" |
            awk '/^0x/ && $2 !~ linkers_own { print substr($2, 2) }' linkers_own='^(__mh_dylib_header|___dso_handle)$' |
            expect_exports "macOS $processor"
    done
    for target in $(zig_targets macos); do cross_build "$target"; done
}

# The addon flies in a project that has nothing else, and then in that project's release export.
check_godot() {
    export XDG_CONFIG_HOME="$scratch/config" XDG_DATA_HOME="$scratch/data" XDG_CACHE_HOME="$scratch/cache"
    cp -R "$root/tests/sdk/godot" "a game/godot"
    "$cmake" -E chdir "a game/godot" "$cmake" -E tar xf "$sdk/helipad-godot.zip"
    # The pauses avoid a crash of Godot's as it quits: godotengine/godot#111048.
    godot --headless --path "a game/godot" --editor --frame-delay 100 --quit-after 30 >godot.log 2>&1 ||
        fail "$(cat godot.log)"
    ! grep -E 'ERROR|WARNING' godot.log || fail "Godot complains of the addon"
    fly godot --headless --path "a game/godot" --

    sed -i "s|TEMPLATE|$(command -v godot-template-release)|" "a game/godot/export_presets.cfg"
    mkdir export
    godot --headless --path "a game/godot" --export-release Linux "$scratch/export/game" >godot.log 2>&1 ||
        fail "$(cat godot.log)"
    [ -f export/libhelipad_godot.so ] || fail "the export has no extension"
    rm -r "a game/godot"
    fly export/game --headless --
}

# build_from_git SOURCE FOLDER
build_from_git() {
    build_project "$1" "$2" -DHELIPAD_GIT_URL="file://$root" -DHELIPAD_GIT_TAG="$(git -C "$root" rev-parse HEAD)"
    [ ! -e "$2/_deps/helipad-src/build" ] || fail "the fetched project built the page"
}

check_git_c() {
    build_from_git "$package/example" git_c
    fly git_c/fly
}

# The program is the one in docs/client.md, which leaves only after its climb.
check_git_cpp() {
    mkdir game
    cp "$root/tests/sdk/game.cmake" game/CMakeLists.txt
    sed -n '/^#include <iostream>$/,/^}$/p' "$root/docs/client.md" >game/game.cpp
    (
        use_toolchain
        build_from_git game git_cpp
    )
    start_server
    [ "$(timeout 120 git_cpp/game "127.0.0.1:$port")" = left ] || fail "the C++ game did not fly"
}

checks=${*:-$all_checks}
for check in $checks; do
    say "Checking $check"
    "check_$check"
done
say "The packages work"
