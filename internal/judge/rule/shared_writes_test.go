package rule_test

import "testing"

const twoArchitectures = `on: push
jobs:
  build:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        arch: [amd64, arm64]
    steps:
      - uses: actions/checkout@v5
      - STEP
`

func steps(text string, changes ...string) []string {
	return append([]string{"STEP", text}, changes...)
}

func TestSharedTag(t *testing.T) {
	const push = `uses: docker/build-push-action@v6
        with:
          platforms: linux/${{ matrix.arch }}
          push: true
          tags: acme/app:latest`
	const metadata = `id: meta
        uses: docker/metadata-action@v5
        with:
          images: acme/app
          tags: type=sha
      - `
	described := func(changes ...string) []string {
		return steps(metadata+push, append([]string{"acme/app:latest", "${{ steps.meta.outputs.tags }}"}, changes...)...)
	}
	const suffix = "\n          flavor: suffix=-${{ matrix.arch }}"
	const build = "run: docker build --platform linux/${{ matrix.arch }} -t acme/app . && docker push acme/app"
	const release = "uses: softprops/action-gh-release@v2\n        with:\n          files: "
	tryRule(t, "shared-tag", twoArchitectures, []matrixEdit{
		{"one tag", steps(push), "acme/app:latest"},
		{"one of several tags", steps(push, "acme/app:latest", "|\n            acme/app:${{ matrix.arch }}\n            acme/app:${{ github.sha }}\n            acme/app:edge"), "acme/app:${{ github.sha }}"},
		{"a tag that a step works out", steps(push, ":latest", ":${{ steps.v.outputs.tag }}"), ""},
		{"a tag that an action may set", steps(push, ":latest", ":v${{ env.TAG }}"), ""},
		{"a registry from a variable", steps(push, "acme/", "${{ vars.REGISTRY }}/"), "${{ vars.REGISTRY }}/app:latest"},
		{"a registry for each environment", steps(push, "acme/", "${{ vars.REGISTRY }}/", "    steps:", "    environment: ${{ matrix.arch }}\n    steps:"), ""},
		{"no push", steps(push, "true", "false"), ""},
		{"pushed for some events", steps(push, "true", "${{ github.event_name == 'push' }}"), "acme/app:latest"},
		{"pushed by one job", steps(push, "true", "${{ matrix.arch == 'amd64' }}"), ""},
		{"a step decides", steps("if: steps.v.outputs.newest\n        " + push), ""},
		{"the same image", steps(push, "linux/${{ matrix.arch }}", "linux/amd64"), ""},
		{"other arguments", steps(push, "platforms: linux/", "build-args: A="), "acme/app:latest"},
		{"the last version is meant to win", steps(push, "platforms: linux/", "build-args: A=", "  matrix:", "  max-parallel: 1\n      matrix:"), ""},
		{"by digest", steps(push, "push: true", "outputs: type=image,push-by-digest=true,push=true"), ""},
		{"the job's own registry", steps(push, "acme/", "localhost:5000/"), ""},
		{"tags from metadata", described(), "type=sha"},
		{"metadata with a suffix", described("type=sha", "type=sha"+suffix), ""},
		{"the suffix misses latest", described("type=sha", "type=semver,pattern={{version}}"+suffix), "acme/app"},
		{"the suffix reaches latest", described("type=sha", "type=semver,pattern={{version}}"+suffix+",onlatest=true"), ""},
		{"a prefix misses the hash", described("type=sha", "type=sha\n          flavor: prefix=${{ matrix.arch }}-"), "type=sha"},
		{"the rule's own suffix wins", described("type=sha", "type=sha,suffix=-x"+suffix), "type=sha,suffix=-x"},
		{"the default rules add latest", described("tags: type=sha", "context: git"+suffix), "acme/app"},
		{"but not on a branch", described("tags: type=sha", "context: git"+suffix, "on: push", "on: {push: {branches: [main]}}"), ""},
		{"nor where only branches push", described("tags: type=sha", "context: git"+suffix, "true", "${{ startsWith(github.ref, 'refs/heads/') }}"), ""},
		{"nor after an earlier rule", described("type=sha", "|\n            type=ref,event=tag\n            type=sha,priority=700"+suffix), ""},
		{"pull requests push", described("type=sha", "type=ref,event=pr", "on: push", "on: pull_request"), "type=ref,event=pr"},
		{"or do not", described("type=sha", "type=ref,event=pr", "on: push", "on: [push, pull_request]", "true", "${{ github.event_name == 'push' }}"), ""},
		{"commands", steps(build), "docker push acme/app"},
		{"commands that rename the image", steps(build, "docker push acme/app", "docker tag acme/app acme/app:${{ matrix.arch }} && docker push acme/app:${{ matrix.arch }}"), ""},
		{"buildx", steps("run: docker buildx build --push --platform ${{ matrix.arch }} -t acme/app ."), "docker buildx build --push --platform ${{ matrix.arch }} -t acme/app ."},
		{"an asset from two folders", steps(release + "out/${{ matrix.arch }}/app"), "out/${{ matrix.arch }}/app"},
		{"an asset for each job", steps(release + "out/app-${{ matrix.arch }}"), ""},
		{"assets by pattern", steps("run: cargo build --target ${{ matrix.arch }}\n      - " + release + "out/*"), ""},
		{"assets that may not be there", steps("run: cargo build --target ${{ matrix.arch }}\n      - " + release + "app-amd64,app-arm64"), ""},
		{"checksums beside the assets", steps("run: sha256sum app-${{ matrix.arch }} > sums\n      - " + release + "|\n            app-${{ matrix.arch }}\n            sums"), "sums"},
		{"a committed file", steps("run: cargo build --target ${{ matrix.arch }}\n      - " + release + "LICENSE\n-- LICENSE --\nfree"), ""},
		{"gh", steps("run: GOARCH=${{ matrix.arch }} go build && gh release upload $GITHUB_REF_NAME app"), "gh release upload $GITHUB_REF_NAME app"},
		{"a release for each job", steps("run: GOARCH=${{ matrix.arch }} go build && gh release upload v1-${{ matrix.arch }} app"), ""},
	})
}

func TestSharedCache(t *testing.T) {
	const key = "deps-${{ hashFiles('lock') }}"
	cache := func(changes ...string) []string {
		return steps("uses: actions/cache@v4\n        with:\n          path: node_modules\n          key: "+key,
			append([]string{"ubuntu-latest", "${{ matrix.arch }}", "amd64, arm64", "ubuntu-latest, macos-latest"}, changes...)...)
	}
	tryRule(t, "shared-cache", twoArchitectures, []matrixEdit{
		{"two systems", cache(), key},
		{"the system is in the key", cache("deps-", "${{ runner.os }}-"), ""},
		{"two architectures", cache("deps-${{ hashFiles('lock') }}", "${{ runner.os }}", "macos-latest", "ubuntu-24.04-arm"), "${{ runner.os }}"},
		{"Windows is kept apart", cache("macos", "windows"), ""},
		{"the path differs by system", cache("node_modules", "${{ github.workspace }}/node_modules"), ""},
		{"downloads", cache("node_modules", "~/.npm"), ""},
		{"only restored", cache("cache@", "cache/restore@"), ""},
		{"saved by one job", cache("uses: actions/cache", "if: runner.os == 'Linux'\n        uses: actions/cache"), ""},
		{"each job writes the lock file", cache("uses: actions/cache", "run: poetry lock\n      - uses: actions/cache"), ""},
		{"each job hashes its own file", cache("'lock'", "matrix.arch"), ""},
		{"Cargo's target", cache("node_modules", "target", key, key+"\n      - run: cargo test"), key},
		{"two versions of Node", cache("${{ matrix.arch }}", "ubuntu-latest", "ubuntu-latest, macos-latest", "22, 24", key, key+"\n      - {uses: actions/setup-node@v5, with: {node-version: '${{ matrix.arch }}'}}"), key},
		{"two versions of another tool", cache("${{ matrix.arch }}", "ubuntu-latest", "ubuntu-latest, macos-latest", "17, 21", key, key+"\n      - {uses: actions/setup-java@v5, with: {java-version: '${{ matrix.arch }}'}}"), ""},
		{"Maven's target", cache("node_modules", "target", key, key+"\n      - run: mvn test"), ""},
	})
}

func TestSharedOutput(t *testing.T) {
	const write, read = `run: echo "file=app-${{ matrix.arch }}" >> $GITHUB_OUTPUT`, "run: echo ${{ needs.build.outputs.file }}"
	output := func(changes ...string) []string {
		return steps("id: s\n        "+write+"\n    outputs:\n      file: ${{ steps.s.outputs.file }}\n  publish:\n    needs: build\n    steps:\n      - "+read, changes...)
	}
	const digest = "uses: docker/build-push-action@v6\n        with: {platforms: '${{ matrix.arch }}'}"
	tryRule(t, "shared-output", twoArchitectures, []matrixEdit{
		{"different values", output(), "file"},
		{"between shared unknowns", output("app-${{ matrix.arch }}", "$GITHUB_SHA-${{ matrix.arch }}-$GITHUB_RUN_ID"), "file"},
		{"one value", output("-${{ matrix.arch }}", ""), ""},
		{"an unknown value", output("app-${{ matrix.arch }}", "$(./version)"), ""},
		{"one job writes it", output("id: s", "id: s\n        if: matrix.arch == 'amd64'"), ""},
		{"nothing reads it", output(read, "run: echo"), ""},
		{"only tested for being set", output(read, "{if: \"needs.build.outputs.file != ''\", run: echo}"), ""},
		{"the digest of each job's image", output(write, digest, "s.outputs.file", "s.outputs.digest"), "file"},
		{"the digest of one image", output(write, digest, "s.outputs.file", "s.outputs.digest", "${{ matrix.arch }}", "amd64"), ""},
	})
}
