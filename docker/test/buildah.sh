# The image test without an engine or a registry. Containers are child processes in a network namespace that has only
# loopback, so the image binds all addresses as it would in use and nothing outside can reach it.

base_image=localhost/helipad-build-base
container=helipad-test-$$
network=helipad-test-$$
# buildah's own defaults are above what a confined host may grant.
limits="--ulimit nofile=4096:4096 --ulimit nproc=4096:4096"

prepare_engine() {
    for program in buildah mmdebstrap ip curl; do
        have $program || fail "start a Docker engine, or run: apt-get install buildah mmdebstrap iproute2 curl"
    done
    [ "$(id -u)" = 0 ] || fail "start a Docker engine, or run this as root: buildah needs that for mounts and namespaces"
}

make_base_image() {
    say "Making a Debian base image"
    mmdebstrap --quiet --variant=minbase --include=ca-certificates,curl bookworm "$scratch/base.tar"
    buildah from --name "$container" scratch >/dev/null
    buildah add --quiet "$container" "$scratch/base.tar" /
    if have micromamba; then buildah copy --quiet "$container" "$(readlink -f "$(command -v micromamba)")" /usr/local/bin/micromamba; fi
    buildah commit --quiet --rm "$container" $base_image >/dev/null
}

# shellcheck disable=SC2086 # $limits is several words.
build_image() {
    buildah inspect --type image $base_image >/dev/null 2>&1 || make_base_image
    buildah build --isolation chroot --format docker --pull-never $limits --build-arg BUILD_IMAGE=$base_image \
        --build-arg "TARGETARCH=$(dpkg --print-architecture)" "$@"
    buildah from --pull-never --name "$container" $limits "localhost/$image" >/dev/null
    rootfs=$(buildah mount "$container")
    # As an engine makes a new volume: from the image's folder, with its owner.
    cp --archive "$rootfs/data" "$scratch/data"
    ip netns add "$network"
    ip -netns "$network" link set lo up
}

image_bytes() {
    du --summarize --bytes "$rootfs" | cut -f 1
}

clean_up() {
    ip netns pids "$network" 2>/dev/null | xargs -r kill -KILL || true
    ip netns delete "$network" 2>/dev/null || true
    buildah rm "$container" >/dev/null 2>&1 || true
}

# run_in_image [OPTION...] -- "$container" COMMAND...
run_in_image() {
    ip netns exec "$network" buildah run --isolation chroot --volume "$worlds:/worlds:ro" --volume "$scratch/data:/data" "$@" </dev/null
}

# image_words FIELD: a list from the image's configuration.
image_words() {
    buildah inspect --type image --format "{{range .Docker.Config.$1}}{{.}} {{end}}" "localhost/$image"
}

# shellcheck disable=SC2046,SC2086 # Settings and commands are lists of plain words.
start_server() {
    settings=
    for setting; do settings="$settings --env $setting"; done
    rm -f "$scratch/status"
    {
        status=0
        run_in_image $settings -- "$container" $(image_words Cmd) >"$scratch/log" 2>&1 || status=$?
        echo $status >"$scratch/status"
    } &
    within_seconds 15 find_server || { server_log >&2; fail "the server did not start"; }
    make_root_read_only
}

# `buildah run` needs a writable root to start. It does not help the server, as long as all of it belongs to root.
make_root_read_only() {
    writable=$(find "$rootfs" ! -type l ! -path "$rootfs/data" \( ! -uid 0 -o -perm /022 \))
    [ -z "$writable" ] || fail "the server could write here while it starts: $writable"
    nsenter --target "$server" --mount mount -o remount,bind,ro "$(readlink "/proc/$server/root")"
}

find_server() {
    for server in $(ip netns pids "$network"); do
        [ "$(cat "/proc/$server/comm" 2>/dev/null)" != helipad-server ] || return 0
    done
    return 1
}

# shellcheck disable=SC2046,SC2086
health_check() {
    run_in_image $settings -- "$container" $(image_words Healthcheck.Test | sed 's/^CMD //') >/dev/null 2>&1
}

server_file() {
    cat "/proc/$server/$1"
}

http_status() {
    ip netns exec "$network" curl --silent --noproxy '*' --max-time 5 --output /dev/null --write-out '%{http_code}' \
        "http://127.0.0.2:$port$1"
}

client() {
    subcommand=$1
    shift
    run_in_image -- "$container" helipad-client "$subcommand" "127.0.0.2:$port" "$@"
}

stop_server() {
    kill -TERM "$server"
    within_seconds 5 [ -s "$scratch/status" ] && cat "$scratch/status"
}

server_log() {
    cat "$scratch/log" 2>/dev/null
}
