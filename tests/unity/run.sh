#!/bin/sh
# run.sh dotnet|mono [PART_OF_A_NAME...]: builds the C#, and runs its tests on that runtime.
# It needs HELIPAD_SERVER, HELIPAD_TOOLCHAIN, and HELIPAD_LIBRARY_FOLDER, which holds libhelipad.so and takes the build.
set -eu
here=$(realpath "$(dirname "$0")")
runtime=$1
shift

for program in dotnet "$runtime"; do
    command -v "$program" >/dev/null && continue
    echo "$program is not on the PATH. See docs/guides/unity.md" >&2
    [ -z "${CI:-}" ] || exit 1
    exit 77
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

artifacts=$HELIPAD_LIBRARY_FOLDER/dotnet
export DOTNET_CLI_HOME="$artifacts" DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=0
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
dotnet build "$here/projects/tests" --configuration Release --artifacts-path "$artifacts" --disable-build-servers \
    --maxcpucount:1 --verbosity quiet

# A certificate that only these tests trust.
"$HELIPAD_TOOLCHAIN/bin/openssl" genpkey -quiet -algorithm RSA -out "$scratch/key.pem"
"$HELIPAD_TOOLCHAIN/bin/openssl" req -x509 -key "$scratch/key.pem" -days 2 -subj /CN=localhost \
    -addext subjectAltName=DNS:localhost -out "$scratch/cert.pem"
export SSL_CERT_FILE="$scratch/cert.pem" XDG_CONFIG_HOME="$scratch" HELIPAD_TEST_CERTIFICATE="$scratch"
[ "$runtime" != mono ] || cert-sync --quiet --user "$scratch/cert.pem"

export HELIPAD_SOURCE="$here/../.." HELIPAD_CLANG="$HELIPAD_TOOLCHAIN/bin/clang++"
LD_LIBRARY_PATH=$HELIPAD_LIBRARY_FOLDER "$runtime" "$artifacts/bin/Helipad.Tests/release/Helipad.Tests.dll" "$@"
