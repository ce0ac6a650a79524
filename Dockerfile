# A branch or a fork is built from this file in every job, so the time of the build
# counts for more than the speed of the program. A release uses release/Dockerfile.
FROM golang:1.26-alpine AS build
WORKDIR /build
COPY . .
# Without inlining and debug data, the compiler has less to do.
RUN CGO_ENABLED=0 GOGC=400 go build -trimpath -buildvcs=false -gcflags="all=-l -dwarf=false" -ldflags="-s -w" -o /matrixvet .

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /matrixvet /matrixvet
# No USER: the Actions runner needs root to reach the workspace.
WORKDIR /src
ENTRYPOINT ["/matrixvet"]
