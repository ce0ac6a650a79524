# shellcheck shell=bash
# What .ci/e2e and .ci/measure-start share: a network namespace that has only loopback,
# with dockerd and docker-registry inside. Needs root and the programs that .ci/run installs.

registry=127.0.0.1:5000

# enter_sandbox ARGUMENT... starts the calling script again inside the namespace, and returns only there.
enter_sandbox() {
  if [[ $$ != 1 || -z ${CGROUP:-} ]]; then
    go mod download
    WORK=$(mktemp -d)
    export WORK CGROUP=matrixvet-e2e-$$
    trap 'rm -rf "$WORK"; find /sys/fs/cgroup -depth -type d -name "$CGROUP" -delete' EXIT
    unshare --net --mount --pid --fork --kill-child --mount-proc "$PWD/.ci/${0##*/}" "$@"
    exit
  fi
  ip link set lo up
  mount -t tmpfs tmpfs /run
  export GOPROXY=off
}

start_daemons() {
  export DOCKER_HOST=unix:///run/docker.sock DOCKER_CONFIG=$WORK/docker-config DOCKER_BUILDKIT=0
  printf '{"deprecated-key-path": "%s"}\n' "$WORK/key.json" >"$WORK/daemon.json"
  printf 'version: 0.1\nhttp: {addr: "%s"}\nstorage: {filesystem: {rootdirectory: %s}}\n' "$registry" "$WORK/registry" >"$WORK/registry.yml"
  dockerd --config-file "$WORK/daemon.json" --data-root "$WORK/docker" --cgroup-parent "$CGROUP" \
    --bridge none --iptables=false --ip-forward=false &>"$WORK/dockerd.log" &
  docker-registry serve "$WORK/registry.yml" &>"$WORK/registry.log" &
  trap 'kill $(jobs -p); wait' EXIT
  for _ in {1..200}; do
    docker info &>/dev/null && busybox wget -qO /dev/null "http://$registry/v2/" 2>/dev/null && return
    sleep 0.3
  done
  tail "$WORK"/*.log
  exit 1
}

# make_runner makes a small image, which is the machine that act's jobs run on.
make_runner() {
  local root=$WORK/root
  mkdir -p "$root"/{bin,tmp,usr/local,etc/ssl/certs}
  cp /bin/busybox "$root/bin/"
  chroot "$root" /bin/busybox --install -s /bin
  tar -C "$root" -c . | docker import -c 'ENV PATH=/bin' - runner
}

# make_golang warm|cold adds this machine's Go to the runner, as a stand-in for the Dockerfile's
# base image. A warm one has already compiled the project. A cold one is like the real image,
# but takes the modules' archives from a folder. E2E_GOCACHE may name a folder that keeps
# the warm cache from run to run.
make_golang() {
  local root=$WORK/root cache=${E2E_GOCACHE:-$WORK/root/cache} modules build
  modules=file://$(go env GOMODCACHE)/cache/download
  cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
  cp -aL "$(go env GOROOT)" "$root/usr/local/go"
  local -x GOPROXY=$modules GONOSUMDB='*' GOFLAGS=-modcacherw GOMODCACHE=$root/go/pkg/mod
  if [[ $1 == warm ]]; then
    build=$(sed -n 's|^RUN \(.*\) -o /matrixvet |\1 -o /dev/null |p' Dockerfile)
    GOCACHE=$cache sh -c "$build"
    [[ -d $root/cache ]] || cp -a "$cache" "$root/cache"
  else
    CGO_ENABLED=0 go list -deps . &>"$WORK/modules.log" || { cat "$WORK/modules.log" >&2; exit 1; }
    mv "$GOMODCACHE/cache/download" "$root/modules"
    rm -rf "$root/go"
  fi
  tar -C "$root" -c . | docker import - "$(awk '$1 == "FROM" { print $2; exit }' Dockerfile)" \
    -c 'ENV PATH=/usr/local/go/bin:/bin GOPATH=/go GOCACHE=/cache GOPROXY=file:///modules GOTOOLCHAIN=local'
}

# copy_project DIR makes a repository of the work tree, with its uncommitted changes.
copy_project() {
  mkdir -p "$1"
  git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -C "$1" -x
  commit "$1"
}

commit() {
  git -C "$1" init -q
  git -C "$1" add -A
  git -C "$1" -c user.name=e2e -c user.email=e2e@example.invalid commit -qm "Add files"
}
