#!/bin/sh
# `./dev image-test`: builds the image, starts it as a user would, and flies the sample client against it.
#
# An engine's file defines:
#   prepare_engine, build_image, image_bytes, clean_up
#   start_server [NAME=VALUE...]  the image's own command on a read-only root, with $worlds as /worlds and one
#                                 volume, new at the first start, as /data
#   health_check                  the image's own, once
#   server_file PATH              prints a file of /proc/PID for the server
#   http_status PATH, client COMMAND OPTION...  reach the server over IPv4 from an address other than its 127.0.0.1
#   stop_server                   sends SIGTERM, and prints the exit status
#   server_log
set -eu

here=$(dirname "$(readlink -f "$0")")
root=$(dirname "$(dirname "$here")")
. "$root/tools/common.sh"

image=helipad-test
port=7777
max_bytes=60000000
min_climb_m=10
passed=0

# check CLAIM COMMAND...
check() {
    claim=$1
    shift
    if ! "$@"; then
        server_log >&2 || true
        fail "not true: $claim"
    fi
    passed=$((passed + 1))
    echo "ok: $claim"
}

within_seconds() {
    tries=$(($1 * 4))
    shift
    until "$@"; do
        tries=$((tries - 1))
        [ $tries -gt 0 ] || return 1
        sleep 0.25
    done
}

is_not_root() {
    server_file status | grep -q '^Uid:[[:space:]]*[1-9][0-9]*[[:space:]]*[1-9]'
}

root_is_read_only() {
    server_file mountinfo | awk '$5 == "/" { options = $6 } END { exit options !~ /^ro/ }'
}

# Whether the socket is bound to [::]. That it takes IPv4 as well is shown by using it.
listens_everywhere() {
    server_file "net/${1}6" | awk -v port="$(printf %04X $port)" '$2 ~ "^0+:" port "$" { found = 1 } END { exit !found }'
}

# Reads the client's JSON lines and prints how many whole metres the helicopter rose.
climb() {
    tr -d ' ' | sed -n '/"snapshot"/s/.*"name":"craft"[^}]*"position":\[[^,]*,\([^,]*\),.*/\1/p' |
        awk 'NR == 1 { first = $1 } { last = $1 } END { print int(last - first) }'
}

test_built_in_world() {
    start_server
    check "the health check passes with no settings" within_seconds 15 health_check
    check "the server does not run as root" is_not_root
    check "the root file system is read-only" root_is_read_only
    check "UDP listens on all IPv6 addresses" listens_everywhere udp
    check "TCP listens on all IPv6 addresses" listens_everywhere tcp
    check "TCP answers on IPv4 too" [ "$(http_status /healthz)" = 200 ]
    check "the browser client is served" [ "$(http_status /)" = 200 ]
    check "SIGTERM ends the server with status 0" [ "$(stop_server)" = 0 ]
}

test_flight() {
    port=7801
    start_server HELIPAD_WORLD=world.toml HELIPAD_PORT=$port
    check "the health check passes with a mounted world and another port" within_seconds 15 health_check
    check "the client plays a flight over UDP on IPv4" fly
    metres=$(climb <"$scratch/flight.jsonl")
    check "the helicopter climbs at least $min_climb_m m ($metres m)" [ "$metres" -ge $min_climb_m ]
    check "SIGTERM ends the server with status 0 after a flight" [ "$(stop_server)" = 0 ]
}

test_data_volume() {
    start_server HELIPAD_WORLD=world.toml HELIPAD_PORT=$port HELIPAD_DATA=/data HELIPAD_TLS=1
    check "the health check passes with a data volume and TLS" within_seconds 15 health_check
    check "the client plays" fly
    first=$(fingerprint)
    check "the last save is written, so SIGTERM ends the server with status 0" [ "$(stop_server)" = 0 ]

    start_server HELIPAD_WORLD=world.toml HELIPAD_PORT=$port HELIPAD_DATA=/data
    check "the health check passes after a restart" within_seconds 15 health_check
    check "the certificate is the same" within_seconds 15 logged "${first:-no fingerprint}"
    check "the room starts from its save" logged "restored from /data"
    check "SIGTERM ends the server with status 0 again" [ "$(stop_server)" = 0 ]
}

logged() {
    server_log | grep -qF "$1"
}

fingerprint() {
    server_log | sed -n 's/.*certificate fingerprint \([^ ]*\).*/\1/p'
}

fly() {
    client send --inputs flight.jsonl >"$scratch/flight.jsonl"
}

[ $# -le 1 ] || refuse "image-test takes one argument at most: docker or buildah"
if [ $# -eq 1 ]; then
    engine=$1
elif have docker && docker info >/dev/null 2>&1; then
    engine=docker
else
    say "No Docker engine answers, so buildah is used"
    engine=buildah
fi
case $engine in
docker) . "$here/docker.sh" ;;
buildah) . "$here/buildah.sh" ;;
*) refuse "the engine is docker or buildah, not '$engine'" ;;
esac

prepare_engine
scratch=$(mktemp -d)
trap 'clean_up; rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT PIPE TERM
# A copy, because the image's user must be able to read it whatever the checkout's permissions.
worlds=$scratch/worlds
mkdir "$worlds"
cp "$here/world.toml" "$here/flight.jsonl" "$worlds"
chmod -R a+rX "$scratch"

say "Building the image with $engine"
build_image --file "$root/docker/Dockerfile" --tag $image ${SSL_CERT_FILE:+--secret "id=ca-bundle,src=$SSL_CERT_FILE"} "$root"

say "Testing the image"
bytes=$(image_bytes)
check "the image is at most $((max_bytes / 1000000)) MB ($((bytes / 1000000)) MB)" [ "$bytes" -le $max_bytes ]
test_built_in_world
test_flight
test_data_volume
echo "$engine: $passed passed, 0 failed"
