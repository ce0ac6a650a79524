package builds

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var fromStep = regexp.MustCompile(`STEP 1/\d+: FROM (base:\S+)`)

// Buildah needs no daemon, and with --pull-never it uses only the images that the test makes.
func TestBesideBuildah(t *testing.T) {
	store := t.TempDir()
	buildah := func(dir string, args ...string) (string, error) {
		own := []string{"--root", filepath.Join(store, "root"), "--runroot", filepath.Join(store, "run"), "--storage-driver", "vfs"}
		c := exec.Command("buildah", append(own, args...)...)
		c.Dir = dir
		out, err := c.CombinedOutput()
		return string(out), err
	}
	if out, err := buildah(saved(t, treeOf("FROM scratch\nCOPY Dockerfile /f")), "build", "-t", "base:1", "-t", "base:2", "-t", "base:3", "-t", "base:4", "."); err != nil {
		t.Skipf("buildah does not work here: %v %s", err, out)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 6 {
		text := "ARG A=1\nARG B\nARG C=" + pick("2", `"2"`, "$A", "${B:-3}") + "\n"
		for i := range 4 {
			base, earlier := "base:"+pick("$A", "${C}", "${B:-4}", "${A:+3}"), fmt.Sprint("s", random.IntN(max(1, i)))
			if i > 0 {
				base = pick(base, base, earlier)
			}
			text += fmt.Sprintf("%s %s AS s%d\n", pick("FROM", "from", "FROM \\\n# note\n"), base, i)
			if i > 0 {
				text += pick("", "COPY --from="+earlier+" /f /f\n")
			}
			text += "LABEL a=b\n"
		}
		line := "build " + pick("", "--build-arg A=4 ", "--build-arg B=2 ", "--build-arg=C=3 ") + pick("", "--target s2 ") + "."
		files := treeOf(text)
		out, err := buildah(saved(t, files), slices.Insert(strings.Fields(line), 1, "--pull-never")...)
		var want []string
		for _, step := range fromStep.FindAllStringSubmatch(out, -1) {
			want = append(want, step[1])
		}
		slices.Sort(want)
		if got := pulled(new(Reader).Of(command(machine(files), "buildah "+line))); err != nil || !slices.Equal(got, slices.Compact(want)) {
			t.Errorf("%s\n%s\ngot %s, but buildah says:\n%s", line, text, got, out)
		}
	}
}
