package retag_test

import (
	"slices"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/internal/judge/retag"
)

func TestEveryPlaceThatNamesTheValueIsEditedOrFound(t *testing.T) {
	w := checktest.Plan(t, new(check.Checker), `jobs:
  test:
    container: postgres:${{ matrix.pg }}-alpine
    strategy:
      matrix:
        pg: ["16.4", "16.40"]
        include: [{pg: "16.4", extra: "16.4"}]
    steps:
      - {if: "matrix.pg == '16.4'", run: a}
      - {if: "matrix.pg == '16.40'", run: b}
      - run: test ${{ matrix.pg }} = 16.4
`)[0]
	image := w.Jobs[0].Legs[0].Images[0]
	start, end := image.TagRange()
	edits := retag.Edits(image.Leg, image.Ref, start, end, "16.5-alpine")
	var lines []int
	for _, e := range edits {
		if lines = append(lines, e.Span.Line()); e.Span.Text() != "16.4" || e.New != "16.5" {
			t.Errorf("%q becomes %q", e.Span.Text(), e.New)
		}
	}
	if left, found := retag.Compared(image.Leg, "pg", edits); !slices.Equal(lines, []int{6, 7, 9}) || !found || left.Line() != 11 {
		t.Errorf("edits on lines %v; a test is left: %v", lines, found)
	}
}
