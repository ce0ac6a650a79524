package plan

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/observe"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	simulation "github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

func TestAPanicStaysInItsWorkflow(t *testing.T) {
	r := repo.New(fstest.MapFS{
		"bad.yml":  {Data: []byte("jobs: {a: {steps: [{uses: acme/buggy@v1}]}}")},
		"good.yml": {Data: []byte("jobs: {a: {steps: [{run: make}]}}")},
	}, ".")
	shared := &library{files: simulation.FilesOf(r), models: observe.Models(), observers: observe.NewLibrary(r)}
	shared.models.Actions["acme/buggy"] = func(*world.Machine, *world.ActionUsed) world.Status { panic("a bug") }
	planned := InParallel([]string{"bad.yml", "good.yml"}, func(name string) *Workflow {
		file, _ := r.File(name)
		return (&Workflow{Repo: r, File: file, library: shared}).plan(nil)
	})
	bad, good := planned[0], planned[1]
	if bad.Crash == nil || !strings.HasPrefix(bad.Crash.Error(), "a bug (in plan.TestAPanic") || bad.Jobs != nil {
		t.Errorf("the crash is %v, with the jobs %v", bad.Crash, bad.Jobs)
	}
	if good.Crash != nil || len(good.Jobs) != 1 {
		t.Errorf("the other workflow has the crash %v, and the jobs %v", good.Crash, good.Jobs)
	}
}
