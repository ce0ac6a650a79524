package writes_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/observe/writes"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// planned returns a workflow whose one job has the given step after a checkout, and the matrix value "x".
func planned(t *testing.T, step string) (*plan.Workflow, *plan.Leg) {
	t.Helper()
	const name = repo.WorkflowDir + "/ci.yml"
	text := "on: push\njobs:\n a:\n  runs-on: ubuntu-latest\n  strategy: {matrix: {v: [x]}}\n  steps:\n  - uses: actions/checkout@v5\n  - " + step
	r := repo.New(fstest.MapFS{name: {Data: []byte(text)}, "Dockerfile": {}, "apps/y/main.go": {}}, ".")
	r.Workflows = []string{name}
	workflows, err := plan.Build([]*repo.Repo{r})
	if err != nil || workflows[0].Err != nil {
		t.Fatal(err, workflows[0].Err)
	}
	return workflows[0], workflows[0].Jobs[0].Legs[0]
}

func sketch(facts writes.Facts) string {
	var all []string
	for _, p := range facts.Published {
		all = append(all, "publishes "+p.Name)
	}
	for _, c := range facts.Caches {
		all = append(all, "saves "+c.Folder+" of "+c.Tool)
	}
	for _, s := range facts.Shards {
		all = append(all, fmt.Sprintf("runs %s of %s", s.Index, s.Total))
	}
	if m := facts.Missing; m != nil {
		all = append(all, fmt.Sprintf("lacks %s %s for %s, not %s", m.Kind, m.Path, m.Entry, m.Others))
	}
	return strings.Join(all, "; ")
}

func TestFacts(t *testing.T) {
	for step, want := range map[string]string{
		"run: docker build -t a . && docker tag a acme/b && sudo docker image push acme/b:latest":                  "publishes acme/b:latest",
		"run: docker buildx build -t acme/a -t acme/b --output type=registry .":                                    "publishes acme/a; publishes acme/b",
		"run: docker build -t acme/a . && if ./newest; then docker push acme/a; fi":                                "",
		"run: docker build -t acme/a:1 -t acme/a -t acme/ab . && docker push --all-tags acme/a":                    "publishes acme/a:1; publishes acme/a",
		"run: docker build -t acme/a:1 .; if ./newest; then docker tag acme/a:1 acme/a; fi; docker push -a acme/a": "publishes acme/a:1",
		"run: podman build -t a . && podman push a --authfile login.json":                                          "",
		"run: podman build -t a . && podman push a docker://quay.io/a:1 && podman push a oci-archive:a.tar":        "publishes quay.io/a:1",
		"{uses: cypress-io/github-action@v6, env: {SPLIT: 3, SPLIT_INDEX1: 2}}":                                    "runs 2 of 3",
		"run: docker push acme/pulled":                                                                             "",
		"run: gh release upload -R acme/app v1 'out/a.zip#Label' --clobber":                                        "publishes a.zip",
		"{uses: svenstaro/upload-release-action@v2, with: {file: out/a, asset_name: b, tag: v1}}":                  "publishes b",
		"{uses: actions/upload-release-asset@v1, with: {asset_name: b, upload_url: '${{ steps.r.outputs.url }}'}}": "",
		"{uses: ncipollo/release-action@v1, with: {artifacts: 'a,b', artifactErrorsFailBuild: true}}":              "publishes a; publishes b",
		`{uses: actions/cache/save@v4, with: {key: k, path: "~/.cache/pip\napi/.venv/\n!node_modules"}}`:           "saves api/.venv/ of python",
		"run: npm test -- --shard 2/5":                                                                             "runs 2 of 5",
		"run: pytest --num-shards=3 --shard-id=0":                                                                  "runs 0 of 3",
		"run: cd apps/${{ matrix.v }}; cd ${{ matrix.v }}":                                                         "lacks folder apps/x for x, not [y]",
	} {
		if _, leg := planned(t, step); sketch(leg.Writes) != want {
			t.Errorf("%s\ngives %q, want %q", step, sketch(leg.Writes), want)
		}
	}
}

// A chore is presumed to make no folder of the project's, and any other program may.
func TestChores(t *testing.T) {
	for command, isChore := range map[string]bool{
		"pip install -r a.txt": true, "python3.12 -m pip install b": true, "uv pip install b": true, "uv sync": true, "sudo apt-get update": true,
		"go mod download": true, "go vet ./...": true, "cargo fetch": true, "rustup show": true, "tool --version": true, "npm ci --silent": true, "yarn": true,
		"go generate": false, "go mod vendor": false, "go build -o apps/x": false, "python -m gen install": false, "pip install ${{ matrix.v }}": false,
		"npm install gen": false, "yarn gen": false, "uv run gen": false, "tool": false,
	} {
		if _, leg := planned(t, "run: "+command+"; cd apps/${{ matrix.v }}"); (leg.Writes.Missing != nil) != isChore {
			t.Errorf("after %s, the missing path is %v", command, leg.Writes.Missing)
		}
	}
}
