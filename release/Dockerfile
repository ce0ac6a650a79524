# The released image. It copies binaries that release/stage-image has laid out, so
# building for another platform needs no emulation.
FROM scratch
ARG TARGETARCH
COPY ca-certificates.crt /etc/ssl/certs/
COPY ${TARGETARCH}/matrixvet /matrixvet
WORKDIR /src
ENTRYPOINT ["/matrixvet"]
