package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// rooms lists the folders of internal from the lowest up.
var rooms = strings.Fields("base read simulate expand observe plan ask judge tell drive")

// eachSource parses the product's files below a folder. Tests may reach up, to set the scene.
func eachSource(t *testing.T, root string, visit func(name string, file *ast.File)) {
	t.Helper()
	err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(filepath.ToSlash(name), file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// roomOf returns the place in rooms of a file or a package, or -1.
func roomOf(name string) int {
	_, below, _ := strings.Cut(strings.Trim(name, `"`), "internal/")
	room, _, _ := strings.Cut(below, "/")
	return slices.Index(rooms, room)
}

func TestNoRoomImportsOneAboveIt(t *testing.T) {
	// The public packages stand on base alone.
	for _, root := range []string{"internal", "matrix", "registry"} {
		eachSource(t, root, func(name string, file *ast.File) {
			if root == "internal" && roomOf(name) < 0 {
				t.Errorf("%s is in none of the rooms", name)
			}
			for _, imported := range file.Imports {
				if roomOf(imported.Path.Value) > max(roomOf(name), 0) {
					t.Errorf("%s imports %s, which is in a room above it", name, imported.Path.Value)
				}
			}
		})
	}
}

func TestRulesOnlyReadFacts(t *testing.T) {
	imports := regexp.MustCompile(`^"(os|os/exec|io/fs|net|net/http|.*/read/repo|.*/simulate/(job|models|shell|makefile))"$`)
	forbidden := map[string]*regexp.Regexp{
		"reads a file":      regexp.MustCompile(`\.Repo\.\w+$|^protection\.Read$`),
		"plans":             regexp.MustCompile(`^plan\.(Build|Siblings)$|^requirement\.Of$|^(p|w|p\.Workflow)\.With$`),
		"replays a job":     regexp.MustCompile(`\.(Replay|Afresh)$`),
		"runs another rule": regexp.MustCompile(`^(Run|\w+\.run)$`),
	}
	eachSource(t, "internal/judge/rule", func(name string, file *ast.File) {
		for _, imported := range file.Imports {
			if imports.MatchString(imported.Path.Value) {
				t.Errorf("%s imports %s", name, imported.Path.Value)
			}
		}
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			called := types.ExprString(call.Fun)
			for deed, pattern := range forbidden {
				if pattern.MatchString(called) {
					t.Errorf("%s %s: it calls %s", name, deed, called)
				}
			}
			if slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return strings.HasSuffix(types.ExprString(arg), ".Repo") }) {
				t.Errorf("%s hands a repository to %s", name, called)
			}
		}
	})
}
