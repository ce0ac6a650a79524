package tools_test

import "testing"

func TestGo(t *testing.T) {
	v5, v6, test := setup("actions/setup-go@v5", `go-version: "$V"`), setup("actions/setup-go@v6", `go-version: "$V"`), "go test ./..."
	pinned := setup("actions/setup-go@0123456789abcdef0123456789abcdef01234567", `go-version: "$V"`)
	module := func(lines string) files { return files{"go.mod": "module m\n" + lines + "\n"} }
	lifted := module("go 1.22\ntoolchain go1.25.1")
	two := files{"go.mod": "module m\ngo 1.22\n", "new/go.mod": "module n\ngo 1.24.0\n"}
	const switched = "1.24.0 by go.mod"
	tryVariants(t, job{entry: `go: ["1.22"]`, steps: []string{v5, test}, files: module("go 1.24.0")}, []variant{
		{"go line", job{}, switched},
		{"go line without a patch", job{files: module("go 1.24 // comment")}, switched},
		{"toolchain line", job{files: lifted}, "1.25.1 by go.mod"},
		{"older toolchain line", job{files: module("go 1.24.0\ntoolchain go1.23.0")}, switched},
		{"toolchain default", job{files: module("go 1.24.0\ntoolchain default")}, "fails for 1.24.0 by go.mod"},
		{"newer patch of the series", job{files: module("go 1.22.7")}, ""},
		{"newer patch than the claim", job{entry: "go: [1.22.3]", files: module("go 1.22.7")}, "1.22.7 by go.mod"},
		{"wildcard", job{entry: "go: [1.22.x]"}, switched},
		{"release candidate", job{entry: "go: [1.24.0-rc.1]", files: module("go 1.24")}, ""},
		{"open range", job{entry: `go: ["^1.22"]`}, ""},
		{"alias", job{entry: "go: [oldstable]"}, ""},
		{"before switching", job{entry: `go: ["1.20"]`}, ""},
		{"go.work outranks go.mod", job{files: files{"go.mod": "module m\ngo 1.22\n", "go.work": "go 1.23.0\nuse .\n"}}, "1.23.0 by go.work"},
		{"go.work hides a toolchain line", job{files: files{"go.mod": lifted["go.mod"], "go.work": "go 1.22\nuse .\n"}}, ""},
		{"GOWORK off", job{head: "env: {GOWORK: 'off'}", files: files{"go.mod": "module m\ngo 1.22\n", "go.work": "go 1.23.0\n"}}, ""},
		{"broken go.mod", job{files: module("go 1.24.0\nrequire (")}, ""},
		{"v6", steps(v6, test), "fails for 1.24.0 by go.mod"},
		{"v6 with a failure that is expected", steps(v6, test+" || true"), ""},
		{"v6 outranked by the step", steps(v6, "run: go test | env: {GOTOOLCHAIN: auto}").with(lifted), "1.25.1 by go.mod"},
		{"v6 outranked by a later write", steps(v6, "echo GOTOOLCHAIN=auto >> $GITHUB_ENV", test).with(lifted), "1.25.1 by go.mod"},
		{"release not known", steps(pinned, test), "may fail for 1.24.0 by go.mod"},
		{"release not known, toolchain line", steps(pinned, test).with(lifted), ""},
		{"container", job{head: "container: golang", files: lifted}, ""},
		{"fixed GOTOOLCHAIN", job{head: "env: {GOTOOLCHAIN: go1.25.0}", files: module("go 1.22")}, "1.25.0 by GOTOOLCHAIN"},
		{"GOTOOLCHAIN from the matrix", job{entry: "go: [1.22.3]", head: `env: {GOTOOLCHAIN: "go$V"}`, files: lifted}, ""},
		{"GOTOOLCHAIN unknown", job{head: `env: {GOTOOLCHAIN: "${{ vars.T }}"}`, files: lifted}, ""},
		{"go env -w", steps(v5, "go env -w GOTOOLCHAIN=local", test).with(lifted), ""},
		{"go mod edit", steps(v5, "go mod edit -go=$V", test), ""},
		{"go mod edit of something else", steps(v5, "go mod edit -replace a=./b", test), switched},
		{"line deleted", steps(v5, "sed -i '/^toolchain/d' go.mod", test).with(lifted), ""},
		{"other go.mod", steps(v5, "go test -modfile=old.mod ./..."), ""},
		{"no work", steps(v5, "go version", "go install example.com/tool@latest"), ""},
		{"-C", steps(v5, "go -C new test").with(two), "1.24.0 by new/go.mod"},
		{"one module keeps it", steps(v5, test, "cd new && go test").with(two), ""},
		{"an unread program may keep it", steps(v5, "cd new && go test", "runtests").with(two), ""},
		{"an unread program meets the same file", steps(v5, test, "runtests"), switched},
		{"only a tool is built in the newer module", steps(v5, "cd new && go build ./lint", "uses: golangci/golangci-lint-action@v8").with(two), ""},
		{"a program under sudo", steps(v5, "sudo start-database", test), switched},
		{"a task runner", steps(v5, "go build", "task test").with(lifted), ""},
		{"a clone", steps(v5, "git clone https://example.com/x.git", "cd x && go test"), ""},
		{"in a loop", steps(v5, "for p in $(go list ./...); do go test $p; done"), switched},
		{"second setup from go.mod", steps(v5, setup("actions/setup-go@v5", "go-version-file: go.mod"), test).with(module("go 1.21")), "1.21 by actions/setup-go"},
		{"a script that cannot be read names the variable", steps(v5, `run: set_toolchain("GOTOOLCHAIN") | shell: python`, test).with(lifted), ""},
		{"a file of settings is written", steps(v5, "echo GOTOOLCHAIN=local > ~/.config/go/env", test).with(lifted), ""},
		{"a file of settings is named", job{head: "env: {GOENV: /etc/goenv}", files: lifted}, ""},
		{"no file of settings", job{head: "env: {GOENV: 'off'}"}, switched},
	})
}
