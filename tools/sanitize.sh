# `./dev sanitize` and `./dev fuzz`. Expects $root and an active toolchain.

# Protobuf's headers are instrumented and its library is not, so its containers and arenas would be reported.
export ASAN_OPTIONS="${ASAN_OPTIONS:-detect_container_overflow=0:allow_user_poisoning=0}"
export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"
export TSAN_OPTIONS="${TSAN_OPTIONS:-halt_on_error=1}"

# sanitize address|threads [CTEST OPTION...]
sanitize() {
    case ${1:-} in
    address) preset=sanitize targets=all suites=. ;;
    # These suites run Helipad's code on more than one thread.
    threads)
        preset=threads
        tests='c_interface cli controllers hosting log net ops storage'
        trials='access_trial crash_trial'
        targets="programs $trials"
        for name in $tests; do targets="$targets ${name}_tests"; done
        suites="^(web_rules|$(echo "$tests $trials" | tr ' ' '|'))\$"
        ;;
    *) refuse "name a sanitizer: address (with undefined behaviour) or threads" ;;
    esac
    shift
    configure "$preset" "$root/build/$preset"
    say "Building"
    # shellcheck disable=SC2086 # $targets is several words.
    cmake --build "$root/build/$preset" --target $targets >&2
    # The browser and the installed folder hold no code of their own to sanitize, and a sanitizer brings symbols that
    # the client core must not have. web_rules stays, because no other suite makes the server call a backend.
    exec ctest --test-dir "$root/build/$preset" --output-on-failure --tests-regex "$suites" \
        --exclude-regex '^(web_(library|server|native|browser)|install|client_core_symbols)' "$@"
}

# fuzz [SECONDS [TARGET...]]
fuzz() {
    seconds=${1:-300}
    case $seconds in '' | *[!0-9]* | 0*) refuse "the seconds for each target must be a whole number, not '$seconds'" ;; esac
    [ $# -eq 0 ] || shift
    configure sanitize "$root/build/sanitize"
    say "Building"
    cmake --build "$root/build/sanitize" --target fuzzer >&2
    fuzzer=$root/build/sanitize/tests/fuzz/fuzzer
    failed=
    targets=${*:-$("$fuzzer")}
    for target in $targets; do
        folder=$root/build/fuzz/$target
        mkdir -p "$folder/corpus"
        say "Fuzzing $target for $seconds s"
        FUZZ_TARGET=$target FUZZ_CORPUS=$folder/corpus "$fuzzer" -max_total_time="$seconds" -timeout=25 \
            -max_len=16384 -artifact_prefix="$folder/" "$folder/corpus" 2>"$folder/log" || failed="$failed $target"
        tail -n 2 "$folder/log"
    done
    [ -z "$failed" ] || fail "see build/fuzz for the findings of:$failed"
}
