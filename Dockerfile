FROM golang:1.26 AS build
WORKDIR /build
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags="-s -w" -o /matrixvet .

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /matrixvet /matrixvet
# No USER: the Actions runner needs root to reach the workspace.
WORKDIR /src
ENTRYPOINT ["/matrixvet"]
