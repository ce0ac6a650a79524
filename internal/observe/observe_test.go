package observe_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
)

func TestUploadsSayWhenTheyHappen(t *testing.T) {
	leg := checktest.Plan(t, new(check.Checker), `jobs:
  test:
    steps:
      - {uses: actions/upload-artifact@v4, with: {name: always}}
      - {uses: actions/upload-artifact@v4, with: {name: pushed}, if: "github.event_name == 'push'"}
      - {uses: actions/upload-artifact@v4, with: {name: failed}, if: failure()}
      - {uses: actions/upload-artifact@v4, with: {name: never}, if: false}
`)[0].Jobs[0].Legs[0]
	var got []string
	for _, u := range leg.Uploads {
		_, shared := u.Condition.Identity()
		got = append(got, fmt.Sprint(u.With.Get("name").Text, " ", u.Certain, shared, u.AfterFailure))
	}
	if want := []string{"always true true false", "pushed false true false", "failed false false true"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAGapInALoopIsOneGapWithAllItsKeys(t *testing.T) {
	leg := checktest.Plan(t, new(check.Checker), `jobs:
  test:
    strategy: {matrix: {a: [x], b: [y], c: [z]}}
    steps:
      - run: for v in ${{ matrix.a }} ${{ matrix.b }}; do bash made.sh $v; done
`)[0].Jobs[0].Legs[0]
	if len(leg.Gaps) != 1 || !slices.Equal(leg.Gaps[0].Keys, []string{"a", "b"}) {
		t.Errorf("got %+v", leg.Gaps)
	}
}
