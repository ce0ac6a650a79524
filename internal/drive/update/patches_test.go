package update_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/drive/update"
)

const workflow = `on: push
jobs:
  e2e:
    runs-on: ubuntu-24.04
    strategy: {matrix: {k8s: [v1.33.7, v1.34.0]}}
    steps:
      - run: kind create cluster --image kindest/node:${{ matrix.k8s }}
`

func TestEachVersionMovesOrIsLeftOnItsOwn(t *testing.T) {
	for name, c := range map[string]struct{ text, edits, left string }{
		"both move": {workflow, "v1.33.12 v1.34.11", ""},
		"a condition moves along": {
			workflow + "      - {if: matrix.k8s == 'v1.33.7', run: ./old}", "v1.33.12 v1.34.11 v1.33.12", "",
		},
		"entries that share a digest each get their own": {
			checktest.Edited(t, workflow, "]}}", "], include: [{k8s: v1.33.7, pin: PIN}, {k8s: v1.34.0, pin: PIN}]}}", "PIN", "sha256:"+strings.Repeat("0", 64),
				"matrix.k8s }}", "matrix.k8s }}@${{ matrix.pin }}"), "v1.33.12 v1.34.11 v1.33.12 sha256 v1.34.11 sha256", "",
		},
		"two patches are tested on purpose": {checktest.Edited(t, workflow, "v1.34.0", "v1.33.1"), "", "several patches"},
		"another image lacks the new version": {
			workflow + "      - run: docker run bitnami/kubectl:${{ matrix.k8s }}", "v1.34.11", "it would cause a new finding (image-missing",
		},
		"the config ignores the image": {workflow + "-- .github/matrixvet.yaml --\n{version: 1, ignore: {images: ['kindest/node:v1.33.*']}}", "v1.34.11", ""},
	} {
		t.Run(name, func(t *testing.T) {
			hub := fakeregistry.New("bitnami/kubectl:v1.33.7", "bitnami/kubectl:v1.34.0", "bitnami/kubectl:v1.34.11")
			for _, tag := range []string{"v1.33.1", "v1.33.7", "v1.33.12", "v1.34.0", "v1.34.11"} {
				hub.Add("kindest/node:" + tag)
			}
			checker := checktest.Online(t, hub)
			result, err := update.Patches(t.Context(), checker, checktest.Plan(t, checker, c.text))
			if err != nil {
				t.Fatal(err)
			}
			var edits []string
			for _, change := range result.Changes {
				for _, e := range change.Edits {
					text, _, _ := strings.Cut(e.New, ":")
					edits = append(edits, text)
				}
			}
			left := ""
			for _, move := range result.Patches.Moves {
				left += move.Left
			}
			if strings.Join(edits, " ") != c.edits || !strings.Contains(left, c.left) || (left == "") != (c.left == "") {
				t.Errorf("got the edits %q, and %q", edits, left)
			}
		})
	}
}

func TestNothingMovesWithoutTheListOfTags(t *testing.T) {
	checker := checktest.Online(t, fakeregistry.New())
	if result, err := update.Patches(t.Context(), checker, checktest.Plan(t, checker, workflow)); result != nil || !strings.HasPrefix(fmt.Sprint(err), "nothing was changed") {
		t.Errorf("got %v and %v", result, err)
	}
}
