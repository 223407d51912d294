#!/bin/sh
# tidy.sh BUILD SOURCE: runs clang-tidy and prints its findings in one piece, so that parallel runs do not interleave.
started=$(date +%s)
findings=$(clang-tidy --quiet -p "$1" "$2" 2>&1)
status=$?
name=${2#"$1"/}
echo "${name%%/CMakeFiles/*} ($(($(date +%s) - started)) s)"
[ $status -eq 0 ] && exit
printf '%s\n' "$findings"
exit 1
