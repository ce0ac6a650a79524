package tools_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestUsesAndRequests(t *testing.T) {
	for _, c := range []struct {
		job
		want string
	}{
		{steps(setup("actions/setup-go@v5", `go-version: "1.22"`), "go test").with(files{"go.mod": "go 1.23.0"}), "go 1.22 runs 1.23.0 from actions/setup-go v5"},
		{steps(setup("actions/setup-go@v5", "go-version-file: go.mod"), "go test").with(files{"go.mod": "go 1.23.0\ntoolchain go1.24.1"}), "go 1.23.0 runs 1.24.1 from actions/setup-go v5"},
		{steps(setup("actions/setup-go@abc # v6.1.0", "go-version-file: go.mod"), "go test").with(files{"go.mod": "go 1.23.0\ntoolchain go1.24.1"}), "go 1.24.1 runs 1.24.1 from actions/setup-go v6.1.0"},
		{steps(setup("actions/setup-python@v6", `python-version: "3.9\n3.12"`), "pytest"), "python 3.9 from actions/setup-python v6; python 3.12 runs 3.12 from actions/setup-python v6"},
		{steps(setup("actions/setup-node@v5", `node-version: "${{ vars.N }}"`), "npm test"), "node ${{ vars.N }}"},
		{steps("uses: actions/setup-node@v5"), ""},
		{steps("uses: dtolnay/rust-toolchain@stable", "cargo test"), "rust stable runs stable"},
		{steps("bin/setup-envtest-release-0.19 use $V --bin-dir bin -p path"), "envtest 1.33.0 from setup-envtest v0.19"},
		{steps("go run sigs.k8s.io/controller-runtime/tools/setup-envtest@latest --arch=arm64 use -i $V"), `envtest 1.33.0 from setup-envtest  {"arch":"arm64","installed-only":true}`},
		{steps("go install sigs.k8s.io/controller-runtime/tools/setup-envtest@release-0.17", "setup-envtest use -p path $V"), "envtest 1.33.0 from setup-envtest v0.17"},
		{steps("setup-envtest list $V"), ""},
	} {
		c.entry = "k8s: [1.33.0]"
		var lines []string
		for _, use := range c.facts(t).Uses {
			line := use.Tool + " " + use.Asked.Display()
			if use.Runs != "" {
				line += " runs " + use.Runs
			}
			if r := use.Request; r != nil {
				line += fmt.Sprint(" from ", r.Installer, " ", r.Release)
				if use.Tool == "envtest" && len(r.With.Fields) > 0 {
					line += " " + r.With.JSON("").String()
				}
			}
			lines = append(lines, line)
		}
		if got := strings.Join(lines, "; "); got != c.want {
			t.Errorf("%q gives\n%s, not\n%s", c.steps, got, c.want)
		}
	}
}

func TestStrayInputs(t *testing.T) {
	action := func(using string) files {
		return files{"a/action.yml": "inputs: {kubernetes: {}, label: {}}\nruns: {using: " + using + ", steps: []}\n"}
	}
	for _, c := range []struct {
		job
		want string
	}{
		{steps(setup("actions/setup-node@v5", `node: "$V"`)), "node for node-version"},
		{steps(setup("actions/setup-node@v5", `version: "$V"`)), "version for node-version"},
		{steps(setup("actions/setup-node@v1", `version: "$V"`)), ""},
		{steps(setup("actions/setup-node@v5", `Node-Version: "$V", node: "$V"`)), ""},
		{steps(setup("actions/setup-node@v5", `node-version-file: "$V"`)), ""},
		{steps(setup("astral-sh/setup-uv@v6", `version: "$V"`)), ""},
		{steps(setup("dtolnay/rust-toolchain@stable", `rust-version: "$V"`)), "rust-version for toolchain"},
		{steps(setup("./a", `kubernetes-version: "$V"`)).with(action("node24")), "kubernetes-version for kubernetes"},
		{steps(setup("./a", `other: "$V"`)).with(action("node24")), ""},
		{steps(setup("./a", `other: "$V"`)).with(action("composite")), "other for "},
		{steps(setup("./a", `other: "$V", label: "$V"`)).with(action("composite")), ""},
		{steps(setup("./a", `other: fixed`)).with(action("composite")), ""},
	} {
		c.entry = "v: [20]"
		got := ""
		for _, stray := range c.facts(t).StrayInputs {
			got += stray.Name.Text() + " for " + stray.Meant
		}
		if got != c.want {
			t.Errorf("%q gives %q, not %q", c.steps, got, c.want)
		}
	}
}
