# From the project's root: docker build -f docker/Dockerfile -t helipad .

# Any Debian or Ubuntu with glibc 2.34 or later. It runs as the target's architecture, emulated if need be.
ARG BUILD_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
ARG TARGETARCH
RUN architecture=$(dpkg --print-architecture) && [ "${TARGETARCH:-$architecture}" = "$architecture" ] \
    || { echo "BUILD_IMAGE is for $architecture, and the target is $TARGETARCH" >&2; exit 1; }
RUN command -v curl || { apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl; }
WORKDIR /src

# The toolchain has a layer of its own, which a change to the code leaves in the cache.
COPY dev environment.yml ./
COPY tools/common.sh tools/toolchain.sh tools/
# The optional secret is a bundle of certificate authorities, for a network that has its own.
RUN --mount=type=secret,id=ca-bundle \
    if [ -s /run/secrets/ca-bundle ]; then \
        export CURL_CA_BUNDLE=/run/secrets/ca-bundle MAMBA_SSL_VERIFY=/run/secrets/ca-bundle; \
    fi \
    && sh dev exec true

COPY . .
RUN --mount=type=secret,id=ca-bundle \
    if [ -s /run/secrets/ca-bundle ]; then export NODE_EXTRA_CA_CERTS=/run/secrets/ca-bundle; fi \
    && sh dev exec cmake --preset release -DHELIPAD_TESTS=OFF \
    && sh dev build \
    && sh dev exec cmake --install build --prefix /image/usr/local \
    && sh docker/assemble.sh /image

FROM scratch
LABEL org.opencontainers.image.title="Helipad" \
      org.opencontainers.image.description="An authoritative server for shared physics worlds"
COPY --from=build /image /
ENV PATH=/usr/local/bin HELIPAD_BIND=::
USER 65532:65532
WORKDIR /worlds
EXPOSE 7777/udp 7777/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["helipad-server", "health"]
# No entry point, so that `docker run IMAGE helipad-client ...` works as it reads.
CMD ["helipad-server", "serve"]
