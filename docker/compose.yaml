# docker compose -f docker/compose.yaml up
name: helipad

services:
  server:
    image: helipad
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
    ports:
      - ${HELIPAD_PORT:-7777}:7777/udp
      - ${HELIPAD_PORT:-7777}:7777/tcp
    environment:
      # A file in ./worlds, named in your shell or in docker/.env. Unset, the built-in world runs.
      - HELIPAD_WORLD
    volumes:
      - ./worlds:/worlds:ro
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: json-file
      options: { max-size: 10m, max-file: "3" }
