#!/bin/sh
# check.sh CMAKE BUILD TOOLCHAIN: an installed copy runs by itself, wherever it is moved, and credits what it holds.
set -eu
. "$(dirname "$0")/../../tools/common.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" --install "$2" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved elsewhere"
mv "$scratch/first" "$prefix"
cd /

for program in "$prefix/bin/helipad-server" "$prefix/bin/helipad-client"; do
    env -i "$program" --help >/dev/null || fail "$program does not run"
    if env -i "$(command -v ldd)" "$program" | grep -F -e "$2/" -e "$3/"; then
        fail "$program loads libraries from the build or the toolchain"
    fi
    if "$3/bin/readelf" --dynamic "$program" | grep -F "$3"; then fail "$program searches the toolchain"; fi
    if "$3/bin/readelf" --sections "$program" | grep -F .symtab; then fail "$program is not stripped"; fi
done

for folder in "$prefix"/share/doc/helipad/licenses/*; do
    package=$(basename "${folder%-*}")
    grep -qF "\`$package\`" "$prefix/share/doc/helipad/THIRD_PARTY_NOTICES.md" ||
        fail "$package is installed, but THIRD_PARTY_NOTICES.md does not name it"
done
