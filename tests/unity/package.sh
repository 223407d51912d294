#!/bin/sh
# Packs the Unity package around empty native libraries, and checks what Unity needs of it.
set -eu
root=$(realpath "$(dirname "$0")/../..")
. "$root/tools/common.sh"
. "$root/tools/sdk_unity.sh"

sdk=$(mktemp -d)
trap 'rm -rf "$sdk"' EXIT
staging=$sdk/staging platforms='linux windows macos'
mkdir "$staging"

copy_library() {
    mkdir -p "$3"
    touch "$3/libhelipad.so" "$3/helipad.dll" "$3/helipad.lib" "$3/libhelipad.dylib"
}

copy_licenses() {
    mkdir -p "$2/fmt"
    touch "$1" "$2/fmt/LICENSE"
}

(package_unity)
tar --extract --file "$sdk/helipad-unity.tgz" --directory "$sdk"
cd "$sdk/package"

# expect WHAT EXPECTED ACTUAL
expect() {
    [ "$2" = "$3" ] || fail "$1 should be '$2', and not '$3'"
}

expect 'the files without a .meta file' './Licenses~ ./Licenses~/fmt ./Licenses~/fmt/LICENSE ./Samples~' \
    "$(find . -mindepth 1 ! -name '*.meta' ! -exec test -f '{}.meta' ';' -print | LC_ALL=C sort | xargs)"
expect 'the repeated GUIDs' '' "$(grep -rh --include='*.meta' '^guid: ' . | sort | uniq -d)"
expect 'the plug-ins' 'Plugins/linux/libhelipad.so Plugins/macos/libhelipad.dylib Plugins/windows/helipad.dll' \
    "$(find Plugins -type f ! -name '*.meta' | sort | xargs)"
expect 'their platforms' 'Linux Linux64 OSX OSXUniversal Windows Win64' \
    "$(sed -n 's/^ *\(OS\|Standalone\): //p' Plugins/*/*.meta | xargs)"

# Users' scenes hold these, so they must never change.
while read -r component guid; do
    expect "the GUID of $component" "$guid" "$(sed -n 's/^guid: //p' "Runtime/Components/$component.cs.meta")"
done <<'END'
HelipadConnection 5b8adeb0fd783b6a657f2078bdcc6909
HelipadInput 51e1b0f01115ddb5aa5da5c765a625ef
HelipadSpawner 1aab377df206127f4fcdc0d239f7dd82
END
