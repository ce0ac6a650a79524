package observe_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
)

// Each job has tested, and has handed its values to a program that cannot be read. Then it runs make,
// whose recipe asks for a missing script. That is a gap only if make is followed.
func TestOnlyNeedlessCodeIsLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		first, call, later, recipe, rest string
		file                             string
		followed                         bool
	}{
		"a plain build":          {recipe: "$(CC) -o a a.c"},
		"a target out of reach":  {rest: "image:\n\tdocker pull db:$(V)"},
		"a script with -e":       {recipe: "sh run.sh", file: "-- run.sh --\n#!/bin/sh\nset -e\n./unit\n./unit --slow"},
		"a comment":              {recipe: "# docker"},
		"a folder's name":        {recipe: "rm -r cmake/out"},
		"a later upload":         {later: "{uses: actions/upload-artifact@v4}"},
		"Python that is not set": {recipe: "python3 make-table.py"},

		"an image":                   {recipe: "docker pull db:$(V)", followed: true},
		"a prerequisite":             {rest: "all: image\nimage:\n\tdocker pull db:$(V)", followed: true},
		"a variable":                 {recipe: "$(ENGINE) pull db", rest: "ENGINE ?= podman", followed: true},
		"a computed target":          {recipe: "$(MAKE) up-$(X)", rest: "up-a:\n\tkind create cluster", followed: true},
		"a script":                   {recipe: "cd hack && ./up", file: "-- hack/up --\n#!/bin/sh\nkind create cluster", followed: true},
		"a pattern of scripts":       {recipe: "for s in *.sh; do sh $$s; done", file: "-- a.sh --\nk3d cluster create", followed: true},
		"another folder's makefile":  {recipe: "$(MAKE) -C sub", file: "-- sub/Makefile --\nup:\n\tkind create cluster", followed: true},
		"any folder's makefile":      {recipe: "for d in */; do $(MAKE) -C $$d; done", followed: true},
		"an included file":           {rest: "include rules.inc", file: "-- rules.inc --\nX := $(shell rustup default beta)", followed: true},
		"a test that may be lost":    {recipe: "ctest; echo done", followed: true},
		"a script without -e":        {recipe: "sh run.sh", file: "-- run.sh --\n./unit\n./unit --slow", followed: true},
		"an output":                  {recipe: "echo a=b >>$$GITHUB_OUTPUT", followed: true},
		"a test of a value":          {rest: "ifeq ($(V),c)\nendif", followed: true},
		"a folder from a value":      {recipe: "cd $(V)", followed: true},
		"a value that is overruled":  {rest: "V = fixed", followed: true},
		"a value as an argument":     {call: "make all X=$V", followed: true},
		"a value that is new":        {call: "W=$V make all", followed: true},
		"output that is read":        {call: "x=$(make all)", followed: true},
		"a later reader of files":    {later: "{uses: docker/build-push-action@v6}", followed: true},
		"a later command":            {later: "{run: kind create cluster --config made.yaml}", followed: true},
		"a language that is set up":  {first: "{uses: actions/setup-python@v5}", recipe: "python3 x.py", followed: true},
		"a language with a project":  {recipe: "go build", file: "-- go.mod --\nmodule m", followed: true},
		"a script that a step wrote": {first: "{run: 'echo kind >made.sh'}", followed: true},
	} {
		t.Run(name, func(t *testing.T) {
			steps := []string{
				cmp.Or(c.first, "{run: ':'}"), "{run: ctest}", "{run: '" + cmp.Or(c.call, "make all") + "'}", cmp.Or(c.later, "{run: ':'}"),
			}
			workflow := "jobs:\n  test:\n    strategy: {matrix: {v: [a, b]}}\n    env: {V: '${{ matrix.v }}'}\n" +
				"    steps: [" + strings.Join(steps, ", ") + "]\n"
			files := "-- Makefile --\nall:\n\tbash missing.sh\n\t" + c.recipe + "\n" + c.rest + "\n" + c.file
			followed := false
			for _, gap := range checktest.Plan(t, new(check.Checker), workflow+files)[0].Jobs[0].Legs[0].Gaps {
				followed = followed || strings.Contains(gap.What, "missing.sh")
			}
			if followed != c.followed {
				t.Errorf("followed is %t", followed)
			}
		})
	}
}
