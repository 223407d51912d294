#!/bin/sh
# run.sh SUITE [WORDS]: runs tests in the `godot` on the PATH, in a copy of project/ with the addon. With WORDS, it runs
# only the tests whose names have them. HELIPAD_SERVER and HELIPAD_EXTENSION name the built files.
set -eu
here=$(realpath "$(dirname "$0")")
root=$(realpath "$here/../..")
if ! command -v godot >/dev/null; then
    echo "There is no godot on the PATH." >&2
    [ -n "${CI:-}" ] || exit 77
    exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME="$scratch/config" XDG_DATA_HOME="$scratch/data" XDG_CACHE_HOME="$scratch/cache"
export HELIPAD_ROOT="$root" HELIPAD_ONLY="${2:-}" HELIPAD_GODOT
HELIPAD_GODOT=$(command -v godot)
PATH=$(dirname "$HELIPAD_SERVER"):$PATH

# make_project FOLDER: sets $project to a copy that has the addon.
make_project() {
    project=$(mktemp -d -p "$scratch")/"a game"
    cp -R "$1" "$project"
    cp -R "$root/client_sample/godot/addons" "$here/support" "$project"
    mkdir -p "$project/addons/helipad/bin/linux"
    cp "$HELIPAD_EXTENSION" "$project/addons/helipad/bin/linux"
    # A headless editor that has just found an extension crashes as it quits: godotengine/godot#111048.
    mkdir "$project/.godot"
    echo res://addons/helipad/helipad.gdextension >"$project/.godot/extension_list.cfg"
}

# Godot goes on after an error in a script, so its output counts too.
run_godot() {
    status=0
    timeout 500 godot --headless --path "$project" "$@" >"$scratch/log" 2>&1 || status=$?
    [ "$1" = --import ] && [ $status = 0 ] || cat "$scratch/log"
    [ $status = 0 ] && ! grep -E 'SCRIPT ERROR|Parse Error' "$scratch/log"
}

# run_tests FILE...
run_tests() {
    run_godot --import
    run_godot --script support/runner.gd -- "$@"
}

remove_extension() {
    rm -r "$project/addons/helipad/bin" "$project/addons/helipad/helipad.gdextension" "$project/.godot"
}

# Each warning that Godot has on by default is an error here, and so is a missing type outside the tests.
suite_warnings() {
    for folder in "$root"/client_sample/godot/demos/* "$here/project"; do
        make_project "$folder"
        run_godot --import
        run_godot --script support/strict_settings.gd
        run_godot --script support/load_scripts.gd
    done
}

suite_play() {
    make_project "$here/project"
    run_tests play_test.gd errors_test.gd
    echo "Without the extension:"
    remove_extension
    run_tests play_test.gd errors_test.gd
}

suite_level() {
    make_project "$here/project"
    run_tests level_test.gd export_test.gd
    for demo in harbour platformer; do
        make_project "$root/client_sample/godot/demos/$demo"
        run_tests "$here/demos/${demo}_test.gd"
    done
}

suite_import() {
    make_project "$here/project"
    run_tests import_test.gd
}

suite_editor() {
    make_project "$root/client_sample/godot/demos/platformer"
    cp -R "$here/editor_plugin" "$project/addons"
    sed -i 's|^enabled=PackedStringArray(|&"res://addons/editor_plugin/plugin.cfg", |' "$project/project.godot"
    run_godot --import
    HELIPAD_TEST_DOCK=1 run_godot --editor
    grep -q '^ok' "$scratch/log"
}

suite_bench() {
    make_project "$here/project"
    run_tests bench.gd
}

"suite_$1"
