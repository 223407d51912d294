# The image test on a Docker engine. Ports are published on the host's loopback only.

container=helipad-test-$$
# The image has no `cat`, so another one looks at the server from beside it.
probe_image=docker.io/library/debian:bookworm-slim

prepare_engine() {
    have docker || fail "docker is not installed"
    have curl || fail "curl is not installed"
}

build_image() {
    DOCKER_BUILDKIT=1 docker build "$@"
}

# Unpacked: with some storage back ends, `docker image inspect` gives the compressed size.
image_bytes() {
    docker create --name "$container" "$image" >/dev/null
    docker export "$container" | wc -c
}

remove_container() {
    docker rm --force "$container" >/dev/null 2>&1 || true
}

clean_up() {
    remove_container
    docker volume rm "$container-data" >/dev/null 2>&1 || true
}

start_server() {
    remove_container
    for setting; do
        shift
        set -- "$@" --env "$setting"
    done
    docker run --detach --name "$container" --read-only --cap-drop ALL --health-interval 1s "$@" \
        --volume "$worlds:/worlds:ro,z" --volume "$container-data:/data" \
        --publish "127.0.0.1::$port/udp" --publish "127.0.0.1::$port/tcp" "$image" >/dev/null
}

health_check() {
    [ "$(docker inspect --format '{{.State.Health.Status}}' "$container")" = healthy ]
}

server_file() {
    docker run --rm --pid "container:$container" "$probe_image" cat "/proc/1/$1"
}

http_status() {
    curl --silent --noproxy '*' --max-time 5 --output /dev/null --write-out '%{http_code}' \
        "http://$(docker port "$container" "$port/tcp")$1"
}

client() {
    subcommand=$1
    shift
    docker run --rm --read-only --network host --volume "$worlds:/worlds:ro,z" "$image" \
        helipad-client "$subcommand" "$(docker port "$container" "$port/udp")" "$@"
}

stop_server() {
    docker stop -t 5 "$container" >/dev/null
    docker inspect --format '{{.State.ExitCode}}' "$container"
}

server_log() {
    docker logs "$container" 2>&1
}
