package builds

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func saved(t *testing.T, files tree) string {
	dir := t.TempDir()
	for name, f := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(f.Saved), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func pulled(r Result) (refs []string) {
	for _, p := range r.Pulls {
		refs = append(refs, p.Ref.String())
	}
	slices.Sort(refs)
	return slices.Compact(refs)
}

// `config --images` lists what `up` would pull, and needs no daemon.
func TestBesideCompose(t *testing.T) {
	if help, _ := exec.Command("docker-compose", "config", "--help").Output(); !strings.Contains(string(help), "--images") {
		t.Skip("docker-compose 2 or later is not installed")
	}
	for _, e := range projectExamples {
		files := treeOf(e.files)
		dir := saved(t, files)
		for run := range slices.Chunk(e.runs, 2) {
			c := command(machine(files), run[0])
			_, args, _ := strings.Cut(strings.Replace(run[0], " up", " config --images", 1), "compose ")
			compose := exec.Command("docker-compose", strings.Fields(args)...)
			compose.Dir, compose.Env = dir+strings.TrimPrefix(c.Dir, world.Workspace), []string{"HOME=" + dir}
			c.Env.Changes(world.RunnerEnv, func(name string) {
				if text, _ := c.Getenv(name); !world.RunnerEnv.Has(name) {
					compose.Env = append(compose.Env, name+"="+text.String())
				}
			})
			var complaints strings.Builder
			compose.Stderr = &complaints
			out, err := compose.Output()
			want := slices.Compact(slices.Sorted(strings.FieldsSeq(string(out))))
			if got := pulled(new(Reader).Of(c)); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: %s\n got: %s\nwant: %s %s", e.name, run[0], got, want, &complaints)
			}
		}
	}
}
