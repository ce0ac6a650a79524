package images

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// language says which files a test runner may run.
type language struct {
	extensions []string
	// programs run its code.
	programs []string
}

var (
	golang    = &language{[]string{".go"}, []string{"go", "ginkgo", "gotestsum", "mage"}}
	languages = []*language{
		golang,
		{[]string{".py"}, []string{"python", "python3", "pytest", "tox", "nox", "uv", "poetry", "hatch", "pdm", "coverage"}},
		{[]string{".js", ".mjs", ".ts"}, []string{"node", "npm", "npx", "yarn", "pnpm", "bun"}},
		{[]string{".rs"}, []string{"cargo"}},
		{[]string{".rb"}, []string{"ruby", "rake", "bundle", "rspec"}},
		{[]string{".java", ".kt"}, []string{"mvn", "mvnw", "gradle", "gradlew"}},
	}
)

// languageOf returns the language of the repository's code that a command runs, or nil.
func languageOf(c *world.Command) *language {
	name, _, _ := strings.Cut(c.Name(), "-")
	for _, arg := range c.Args[1:min(4, len(c.Args))] {
		if slices.Contains([]string{"install", "ci", "sync", "pip", "mod", "vet", "fmt", "build", "generate", "env", "list", "get"}, arg.String()) {
			return nil
		}
	}
	for _, l := range languages {
		if slices.Contains(l.programs, name) || slices.Contains(l.extensions, path.Ext(c.Name())) {
			return l
		}
	}
	return nil
}

type codeFolder struct {
	dir      string
	language *language
}

// folderCode is what one folder's files say.
type folderCode struct {
	templates []template
	// folders lists the subfolders, and imports the import paths of Go files.
	folders, imports []string
	size             int
}

// template is a node image that code builds from an environment variable.
type template struct {
	prefix    value.Text
	variables []string
}

// Code that starts a cluster lives under names like these. Reading only there
// keeps a large repository cheap.
var testWords = []string{"test", "e2e", "integration", "acceptance", "conformance", "hack", "kind", "cluster", "framework", "script", "fixture", "spec"}

func isTestPath(name string) bool { return containsAny(strings.ToLower(name), testWords...) }

// infer looks for a template in the code that a command runs.
func (o *Observer) infer(l *language, versions map[string]value.Text, c *world.Command) {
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
			if next := path.Join(dir, folder); depth > 0 && isTestPath(next) || depth > 0 && l != golang && strings.Count(next, "/") < 2 {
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
func (o *Observer) codeRoots(l *language, c *world.Command) map[string]int {
	const deep = 6
	roots := map[string]int{}
	add := func(name string, depth int) {
		if dir, ok := inRepository(c, c.Path(name)); ok {
			roots[dir] = depth
		}
	}
	if l != golang {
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
		if name == value.Hole || strings.HasPrefix(name, "./") || name == "." || !strings.HasPrefix(name, "-") && isTestPath(name) && name != "test" && c.Stat(c.Path(strings.TrimSuffix(name, "..."))).Exists() == value.Yes {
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
		add(".", map[bool]int{true: deep}[recursive])
	}
	return roots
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
			_, rest, _ := strings.Cut("\n"+file.Text, "\nmodule ")
			module, _, _ := strings.Cut(rest, "\n")
			if inside, ok := strings.CutPrefix(imported, strings.TrimSpace(module)+"/"); ok && isTestPath(inside) {
				return path.Join(dir, inside)
			}
			return ""
		}
		if dir == "." {
			return ""
		}
	}
}

func (o *Observer) readFolder(dir string, l *language) (code folderCode) {
	const maxFiles = 200
	var files []*source.File
	for _, entry := range o.Repo.List(dir) {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			if !strings.HasPrefix(entry.Name(), ".") && !slices.Contains([]string{"vendor", "node_modules", "testdata", "third_party"}, entry.Name()) {
				code.folders = append(code.folders, entry.Name())
			}
		case slices.Contains(l.extensions, path.Ext(name)) && (isTestPath(name) || dir == ".") && len(files) < maxFiles:
			if file, err := o.Repo.Peek(name); err == nil {
				files, code.size = append(files, file), code.size+len(file.Text)
			}
		}
	}
	for _, file := range files {
		code.templates = append(code.templates, templatesIn(file, files)...)
		if _, block, ok := strings.Cut(file.Text, "\nimport ("); ok && l == golang {
			block, _, _ = strings.Cut(block, ")")
			for word := range strings.FieldsSeq(block) {
				if name := strings.Trim(word, `"`); isTestPath(name) && strings.Contains(name, ".") && !slices.Contains(code.imports, name) {
					code.imports = append(code.imports, strings.Clone(name))
				}
			}
		}
	}
	return code
}

var (
	// The prefix, then a concatenation, a format's argument or an interpolation.
	templatePattern = regexp.MustCompile(`["'\x60]((?:docker\.io/)?` + NodeRepository + `:v?)(?:["'\x60]\s*\+\s*([^,;\n+]+)[,;\n]|(?:%[sv]|\{\})["'\x60]\s*(?:,|%|\.format\()\s*([^,\n]+)|[$#]?\{([^}\n]+)\}["'\x60])`)
	variablePattern = regexp.MustCompile(`(?:["']|\benv\.)([A-Z][A-Z0-9_]*)\b`)
	namePattern     = regexp.MustCompile(`^\*?(?:\w+\.)*(\w+)[\s)}]*$`)
)

// templatesIn finds a file's templates, and the variables that may fill each.
func templatesIn(file *source.File, neighbours []*source.File) []template {
	if !strings.Contains(file.Text, NodeRepository+":") {
		return nil
	}
	var templates []template
	for _, match := range templatePattern.FindAllStringSubmatchIndex(file.Text, 8) {
		prefix := value.OfFile(file).Slice(match[2], match[3])
		if before := strings.TrimSpace(prefix.At().Before()); strings.HasPrefix(before, "//") || strings.HasPrefix(before, "#") {
			continue
		}
		filler := file.Text[max(match[4], match[6], match[8]):max(match[5], match[7], match[9])]
		variables := variablesIn(filler)
		if name := namePattern.FindStringSubmatch(filler); name != nil {
			for _, f := range append([]*source.File{file}, neighbours...) {
				if variables == nil {
					variables = variablesAssignedTo(name[1], f.Text)
				}
			}
		}
		templates = append(templates, template{prefix, variables})
	}
	return templates
}

func variablesIn(code string) (names []string) {
	for _, match := range variablePattern.FindAllStringSubmatch(code, -1) {
		names = append(names, match[1])
	}
	return names
}

// variablesAssignedTo finds the environment variables on lines that assign a name.
func variablesAssignedTo(name, code string) (variables []string) {
	assigns := regexp.MustCompile(`\b` + name + `\b[^=("']*[:=]`)
	for line := range strings.Lines(code) {
		if strings.Contains(line, name) && assigns.MatchString(line) && strings.Contains(strings.ToLower(line), "env") {
			variables = append(variables, variablesIn(line)...)
		}
	}
	return variables
}
