#!/bin/sh
# assemble.sh ROOT: adds what Helipad, installed in ROOT/usr/local, needs to run with no distribution around it.
set -eu
image=$1
licenses=$image/usr/local/share/doc/helipad/licenses

# glibc, at the paths where its loader looks.
ldd "$image"/usr/local/bin/* | grep -o '[[:space:]]/[^ ]*' | grep -vF "$image/" | sort -u |
    xargs cp --dereference --parents --target-directory "$image"

glibc=$licenses/glibc-$(dpkg-query --show --showformat '${Version}' libc6)
mkdir "$glibc"
cp /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1 "$glibc"

if find "$licenses" -type d -empty | grep .; then
    echo "error: the licence texts of these packages are missing" >&2
    exit 1
fi

# GCC's packages hold only their exception to this licence.
for package in "$licenses"/libgcc-* "$licenses"/libstdcxx-*; do
    cp /usr/share/common-licenses/GPL-3 "$package"
done

mkdir "$image/etc" "$image/worlds" "$image/data"
echo 'helipad:x:65532:65532::/:' >"$image/etc/passwd"
echo 'helipad:x:65532:' >"$image/etc/group"
chmod -R a+rX,go-w "$image"
# A new volume takes its owner from the folder that it is mounted on.
chown 65532:65532 "$image/data"
