# `./dev lint` and `./dev format`. Expects $root and an active toolchain.

lint_build=$root/build/lint

# Sets $files to the project's files under the given paths, one a line, and moves to the root.
select_files() {
    [ $# -gt 0 ] || set -- "$root"
    for path; do
        [ -e "$path" ] || refuse "there is no file or folder '$path'"
        shift
        set -- "$@" "$(realpath "$path")"
    done
    cd "$root" || exit
    listed=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "$@")
    files=$(printf '%s\n' "$listed" | while read -r file; do [ ! -f "$file" ] || printf '%s\n' "$file"; done)
    [ -n "$files" ] || refuse "none of the project's files are in: $*"
}

selected() {
    printf '%s\n' "$files" | grep -E "$1" || true
}

# with_files PATTERN COMMAND...: appends the selected files that match, and does nothing if there are none.
with_files() {
    pattern=$1
    shift
    selected "$pattern" | xargs -r -d '\n' "$@"
}

cpp_files='\.[ch]pp$'
c_files='\.[ch]$'
schema_files='\.proto$'
web_sources='^((client_sample|tests)/web/.*\.ts|server/worlds/.*\.m?js|client_sample/godot/.*\.js)$'
web_files='^(client_sample/web|client_sample/godot|tests/web|server/worlds)/.*\.(ts|m?js|css|html)$'
web_programs=$root/client_sample/web/node_modules/.bin
shell_files='\.sh$|^dev$|^\.ci/run$'

format() {
    select_files "$@"
    with_files "$c_files|$cpp_files" clang-format -i
    with_files "$schema_files" -n 1 buf format --write
    [ -n "$(selected "$web_files")" ] || return 0
    node client_sample/web/tools/prepare.ts
    with_files "$web_files" "$web_programs/prettier" --log-level warn --write
}

lint() {
    select_files "$@"
    failed=
    for check in formatting includes shell schema web c cpp; do
        say "Checking $check"
        "check_$check" || failed="$failed $check"
    done
    [ -z "$failed" ] || fail "lint failed:$failed"
    say "Lint passed"
}

check_formatting() {
    with_files "$c_files|$cpp_files" clang-format --dry-run --Werror &&
        with_files "$schema_files" -n 1 buf format --diff --exit-code && return
    echo "Run ./dev format to mend this." >&2
    return 1
}

check_includes() {
    with_files "$cpp_files" awk -f tools/includes.awk
}

check_shell() {
    with_files "$shell_files" shellcheck
}

check_schema() {
    [ -z "$(selected "$schema_files")" ] || buf lint
}

check_web() {
    [ -n "$(selected "$web_files")" ] || return 0
    node client_sample/web/tools/prepare.ts &&
        with_files "$web_files" "$web_programs/prettier" --log-level warn --check &&
        "$web_programs/tsc" --project client_sample/web &&
        with_files "$web_sources" "$web_programs/eslint" --config client_sample/web/eslint.config.js --max-warnings 0
}

# C needs no build. Each header is read by itself too, which holds helipad.h to C99.
check_c() {
    selected "$c_files" | grep -v '^tools/' | xargs -r -d '\n' -I '{}' clang-tidy --quiet --checks='-modernize-*' '{}' -- \
        -x c -std=c99 -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -I core/client
}

# clang-tidy spends most of its time in library headers, so it reads each target as one unity source.
check_cpp() {
    [ -n "$(selected "$cpp_files")" ] || return 0
    configure lint "$lint_build" && generate_sources || return
    tidy_batches | xargs -r -d '\n' -n 1 -P "$(nproc)" tools/tidy.sh "$lint_build"
}

generate_sources() {
    ninja -C "$lint_build" --quiet build.ninja >/dev/null &&
        ninja -C "$lint_build" -t targets rule CUSTOM_COMMAND | grep -E '^[^/].*\.(h|hpp|cpp|inc)$' |
        xargs -r -d '\n' ninja -C "$lint_build" --quiet >/dev/null
}

# The sources to compile that hold C++ from the folder of a selected file.
tidy_batches() {
    folders=$(selected "$cpp_files" | sed 's|[^/]*$||' | sort -u)
    sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' "$lint_build/compile_commands.json" | while read -r batch; do
        { echo "$batch" && sed -n 's/^#include "\(\/.*\)"$/\1/p' "$batch"; } | while read -r source; do
            source=${source#"$root"/}
            echo "${source%/*}/"
        done | grep -qxF "$folders" && echo "$batch"
    done
}
