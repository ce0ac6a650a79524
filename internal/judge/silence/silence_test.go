package silence_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
)

const (
	job = `on: push
jobs:
  test:
    ABOVE
    runs-on: ubuntu-20.04 BESIDE
    steps:
      - run: |
          make SCRIPT
    container: postgres:17
`
	retired = "warning runner-label -> ubuntu-24.04"
)

func TestComments(t *testing.T) {
	for _, c := range []struct{ place, comment, want string }{
		{"BESIDE", "# matrixvet: ignore runner-label our own runner", "silenced (our own runner)"},
		{"ABOVE", "# matrixvet: ignore runner-label", "silenced ()"},
		{"ABOVE", "# matrixvet: ignore runner-label: ours\n    # Ask the build team first.", "silenced (ours)"},
		{"BESIDE", "# matrixvet: ignore runner-label,lossy-number", "notice unused-ignore; silenced ()"},
		{"ABOVE", "# matrixvet: ignore runner-lable", "warning bad-comment -> runner-label; " + retired},
		{"ABOVE", "# matrixvet: ignor runner-label", "warning bad-comment -> ignore; " + retired},
		{"ABOVE", "# matrixvet: ignore", "warning bad-comment; " + retired},
		{"ABOVE", "# matrixvet: ignore[runner-label]", "warning bad-comment -> ignore runner-label; " + retired},
		{"ABOVE", "# matrixvet ignore runner-label", "warning bad-comment -> matrixvet: ignore runner-label; " + retired},
		{"ABOVE", "# matrixvet: see the wiki", "warning bad-comment; " + retired},
		{"ABOVE", "# matrixvet: ignore runner-label lossy-number", "warning bad-comment -> runner-label,lossy-number; silenced (lossy-number)"},
		{"ABOVE", "# matrixvet checks this file", retired},
		// Offline, a rule that asks a registry may have had something to silence.
		{"ABOVE", "# matrixvet: ignore image-missing", retired},
		{"SCRIPT", "# matrixvet: ignore runner-lable", retired + "; warning bad-comment -> runner-label"},
		{"SCRIPT", `MESSAGE="write # matrixvet: something"`, retired},
	} {
		text := strings.NewReplacer(c.place, c.comment, "ABOVE", "", "BESIDE", "", "SCRIPT", "").Replace(job)
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			checker := new(check.Checker)
			result := checker.Check(t.Context(), checktest.Plan(t, checker, saved))
			var got []string
			for _, f := range result.Findings {
				got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s -> %s", f.Severity, f.Rule.ID, f.Suggestion), " -> "))
			}
			for _, f := range result.Silenced {
				got = append(got, "silenced ("+f.Silenced.Reason+")")
			}
			if strings.Join(got, "; ") != c.want {
				t.Errorf("%q gives %q, want %s", c.comment, got, c.want)
			}
		}
	}
}
