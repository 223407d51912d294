# docker compose -f docker/compose.yaml up
# With `--profile monitoring` before `up`, Prometheus and Grafana run too. docs/guides/operating.md goes through it.
name: helipad

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

services:
  server:
    <<: *confined
    image: helipad
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # Docker lets these past the host's firewall. Behind a proxy, HELIPAD_TCP_ADDRESS=127.0.0.1 closes TCP to others.
    ports:
      - ${HELIPAD_PORT:-7777}:7777/udp
      - ${HELIPAD_TCP_ADDRESS:-}${HELIPAD_TCP_ADDRESS:+:}${HELIPAD_PORT:-7777}:7777/tcp
      # Metrics and the admin API, for this machine alone.
      - 127.0.0.1:${HELIPAD_OPS_PORT:-7778}:7778/tcp
    # Any option of `serve`, as its variable.
    env_file:
      - { path: .env, required: false }
    environment:
      # A file in ./worlds, named in your shell or in docker/.env. Unset, the built-in world runs.
      - HELIPAD_WORLD
      # Inside the container these stay as they are; in .env they move the host's ports.
      - HELIPAD_PORT=7777
      - HELIPAD_OPS_PORT=7778
      - "HELIPAD_BIND=::"
      - "HELIPAD_OPS_BIND=::"
    volumes:
      - ./worlds:/worlds:ro
      # The folder, since a file that is mounted alone stays the old one when it is replaced.
      - ./secrets:/secrets:ro
      - data:/data
    read_only: true
    # An upper bound, which leaves time for HELIPAD_DRAIN.
    stop_grace_period: 2m

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: docker.io/prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./monitoring/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: docker.io/grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Anyone on this machine may look, and there is no account with a default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/helipad.json
    volumes:
      - ./monitoring/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/helipad.yaml:ro
      - ./monitoring/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/helipad.yaml:ro
      - ./monitoring/dashboards:/etc/grafana/dashboards:ro

volumes:
  data:
  prometheus:
