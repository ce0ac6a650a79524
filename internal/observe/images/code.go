package images

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// preparingVerbs, among a program's first arguments, say that it runs none of the project's code.
const preparingVerbs world.Names = "install ci sync pip mod vet fmt build generate env list get"

// languageOf returns the language of the repository's code that a command runs, or nil.
func languageOf(c *world.Command) *knowledge.Language {
	name, _, _ := strings.Cut(c.Name(), "-")
	for _, arg := range c.Args[1:min(4, len(c.Args))] {
		if preparingVerbs.Has(arg.String()) {
			return nil
		}
	}
	for _, l := range knowledge.Languages {
		runs := slices.Contains(l.Programs, name) || slices.Contains(knowledge.CodeRunners[l], name)
		if runs || slices.Contains(l.Extensions, path.Ext(c.Name())) {
			return l
		}
	}
	return nil
}

type codeFolder struct {
	dir      string
	language *knowledge.Language
}

// folderCode is what one folder's files say.
type folderCode struct {
	templates []template
	// folders lists the subfolders, and imports the import paths of Go files.
	folders, imports []string
	size             int
}

// isTestPath reports whether code that starts a cluster may live at a path. Reading only there
// keeps a large repository cheap.
func isTestPath(name string) bool { return knowledge.HasWord(name, knowledge.ClusterCodeWords...) }

// infer looks for a template in the code that a command runs.
func (o *Observer) infer(l *knowledge.Language, versions map[string]value.Text, c *world.Command) {
	seen := map[string]bool{}
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		if seen[dir] {
			return
		}
		seen[dir] = true
		code := o.code.Get(codeFolder{dir, l}, func() folderCode { return o.readFolder(dir, l) })
		cost := 1
		if !o.budget.Again("code " + dir) {
			cost += code.size / 256
		}
		if !o.spend(cost, &c.Site) {
			return
		}
		for _, t := range code.templates {
			if i := slices.IndexFunc(t.variables, func(name string) bool { return versions[name].Len() > 0 }); i >= 0 {
				tag := versions[t.variables[i]].Through("variable read by code", t.variables[i], t.prefix.At())
				// Code that adds a v strips one first, or its own tests would fail.
				if !strings.HasSuffix(t.prefix.String(), "v") || !strings.HasPrefix(tag.String(), "v") {
					o.fallBackOn(Pull{Ref: value.Concat(t.prefix, tag), Route: Inferred, At: t.prefix.At()}, &c.Site)
				}
			}
		}
		for _, imported := range code.imports {
			if own := o.ownPackage(dir, imported); own != "" {
				visit(own, 0)
			}
		}
		for _, folder := range code.folders {
			next := path.Join(dir, folder)
			if depth > 0 && (isTestPath(next) || l != knowledge.Go && strings.Count(next, "/") < 2) {
				visit(next, depth-1)
			}
		}
	}
	roots := o.codeRoots(l, c)
	for _, dir := range slices.Sorted(maps.Keys(roots)) {
		visit(dir, roots[dir])
	}
}

// codeRoots returns the folders that a command runs code from, and how deep.
func (o *Observer) codeRoots(l *knowledge.Language, c *world.Command) map[string]int {
	const deep = 6
	roots := map[string]int{}
	add := func(name string, depth int) {
		if dir, ok := inRepository(c, c.Path(name)); ok {
			roots[dir] = depth
		}
	}
	if l != knowledge.Go {
		add(".", deep)
		return roots
	}
	recursive := slices.ContainsFunc(c.Args, func(arg value.Text) bool { return arg.String() == "-r" })
	named := false
	for _, arg := range c.Args[1:] {
		name := arg.String()
		if from, ok := inRepository(c, c.Dir); ok && strings.Count(name, "/") > 1 && name[0] != '.' && name[0] != '-' {
			if own := o.ownPackage(from, name); own != "" {
				name = path.Join(strings.TrimSuffix(c.Dir, "/"+from), own)
			}
		}
		if namesPackage(c, name) {
			named = true
			if dir, all := strings.CutSuffix(name, "..."); all || recursive {
				add(dir, deep)
			} else if path.Ext(name) == ".go" {
				add(path.Dir(name), 0)
			} else {
				add(name, 0)
			}
		}
	}
	if !named && (c.Name() != "go" || c.Arg(1) == "test") {
		add(".", 0)
		if recursive {
			add(".", deep)
		}
	}
	return roots
}

// namesPackage reports whether an argument of a Go tool may be a package or a file to run.
func namesPackage(c *world.Command, arg string) bool {
	if arg == value.Hole || arg == "." || strings.HasPrefix(arg, "./") {
		return true
	}
	mayBePath := !strings.HasPrefix(arg, "-") && isTestPath(arg) && arg != "test"
	return mayBePath && c.Stat(c.Path(strings.TrimSuffix(arg, "..."))).Exists() == value.Yes
}

// inRepository converts the path of a folder on the runner to one in the repository.
func inRepository(c *world.Command, name string) (string, bool) {
	f := c.Stat(name)
	return f.Name, f.Kind == world.Folder && f.Tree != nil && !strings.Contains(name, "/_actions/")
}

// ownPackage returns the folder of an import that is in this repository, or "".
func (o *Observer) ownPackage(from, imported string) string {
	for dir := from; ; dir = path.Dir(dir) {
		if o.Repo.Exists(path.Join(dir, "go.mod")) {
			file, err := o.Repo.File(path.Join(dir, "go.mod"))
			if err != nil {
				return ""
			}
			module := modfile.ModulePath([]byte(file.Text))
			if inside, ok := strings.CutPrefix(imported, module+"/"); ok && isTestPath(inside) {
				return path.Join(dir, inside)
			}
			return ""
		}
		if dir == "." {
			return ""
		}
	}
}

const foreignFolders world.Names = "vendor node_modules testdata third_party"

func (o *Observer) readFolder(dir string, l *knowledge.Language) (code folderCode) {
	const maxFiles = 200
	var files []*source.File
	for _, entry := range o.Repo.List(dir) {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			if !strings.HasPrefix(entry.Name(), ".") && !foreignFolders.Has(entry.Name()) {
				code.folders = append(code.folders, entry.Name())
			}
		case slices.Contains(l.Extensions, path.Ext(name)) && (isTestPath(name) || dir == ".") && len(files) < maxFiles:
			if file, err := o.Repo.Peek(name); err == nil {
				files, code.size = append(files, file), code.size+len(file.Text)
			}
		}
	}
	for _, file := range files {
		code.templates = append(code.templates, templatesIn(file, files)...)
		if _, block, ok := strings.Cut(file.Text, "\nimport ("); ok && l == knowledge.Go {
			block, _, _ = strings.Cut(block, ")")
			for word := range strings.FieldsSeq(block) {
				name := strings.Trim(word, `"`)
				if isTestPath(name) && strings.Contains(name, ".") && !slices.Contains(code.imports, name) {
					code.imports = append(code.imports, strings.Clone(name))
				}
			}
		}
	}
	return code
}
