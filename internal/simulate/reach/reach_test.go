package reach_test

import (
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/simulate/job"
	"github.com/matrixvet/matrixvet/internal/simulate/reach"
)

func of(files fstest.MapFS, script string) *reach.Reach {
	return new(reach.Library).Of(job.FilesOf(repo.New(files, ".")), []string{script}, func(word string) bool { return word == "end" })
}

func TestATargetCountsOnceItIsNamed(t *testing.T) {
	files := fstest.MapFS{"Makefile": {Data: []byte("first: ; one\nsecond: third\n\t$(TWO)\nthird: ; three\nlast: ; end\nTWO = two\n")}}
	r := of(files, "make second")
	for word, want := range map[string]bool{"one": true, "two": true, "three": true, "end": false} {
		if r.Names(word) != want {
			t.Errorf("Names(%q) is %t", word, !want)
		}
	}
	if r.Covers("last", func(string) bool { return false }) {
		t.Error("a target that is not reached is covered")
	}
	if of(files, "make last") != nil {
		t.Error("the search went on past a word that ends it")
	}
}

func TestNothingIsKnownOfTooManyFiles(t *testing.T) {
	files := fstest.MapFS{}
	for i := range limit.ReachedPaths.Max {
		files[strconv.Itoa(i)+".sh"] = &fstest.MapFile{}
	}
	if of(files, "sh 1.sh") == nil || of(files, "for s in *.sh; do sh $s; done") != nil {
		t.Error("the limit does not count the files that are reached")
	}
}
