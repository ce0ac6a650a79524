package tasks

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// justfile holds the plain forms of just's manual.
type justfile struct {
	variables []justVariable
	recipes   map[string]*recipe
	first     string
	// exportsAll and positional are the settings export and positional-arguments.
	exportsAll, positional bool
	// shell is the program and options of the setting shell, or "".
	shell string
}

// justVariable is an assignment or a parameter.
type justVariable struct {
	name string
	// expression is empty for a parameter with no default.
	expression         value.Text
	exported, variadic bool
}

type recipe struct {
	parameters   []justVariable
	dependencies []string
	lines        []value.Text
	// plain means that nothing in it is beyond what is followed.
	plain bool
}

const justName = `[A-Za-z_][\w-]*`

var (
	justAssignment = regex.Lazy(`^(export +)?(` + justName + `) *:= *`)
	justSetting    = regex.Lazy(`^set +([\w-]+) *(?::= *(.*))?$`)
	justAlias      = regex.Lazy(`^alias +(` + justName + `) *:= *(` + justName + `)`)
	justParameter  = regex.Lazy(` +([*+]?)(\$?)(` + justName + `)(?:=('[^']*'|"[^"]*"|` + justName + `))?`)
	justHeader     = regex.Lazy(`^@?(` + justName + `)((?:` + justParameter().String() + `)*) *:([^=#][^#]*)?(?:#.*)?$`)
	justLabel      = regex.Lazy(`^\[(?:private|no-exit-message|(?:doc|group)[(:].*)\]$`)
)

// parseJustfile returns nil for a file with a line that may change how any recipe runs.
func parseJustfile(text value.Text) *justfile {
	f := &justfile{recipes: map[string]*recipe{}}
	aliases, attributed := map[string]string{}, false
	// current takes the indented lines. After anything but a recipe's header, nothing reads it.
	current := &recipe{}
	for _, line := range text.Lines() {
		flat := strings.TrimRight(line.String(), " \t\r")
		line = line.Slice(0, len(flat))
		switch {
		case flat == "" || flat[0] == '#':
		case flat[0] == ' ' || flat[0] == '\t':
			current.lines = append(current.lines, line)
		case flat[0] == '[':
			attributed = attributed || !justLabel().MatchString(flat)
		case justSetting().MatchString(flat):
			if !f.set(justSetting().FindStringSubmatch(flat)) {
				return nil
			}
		case justAlias().MatchString(flat):
			names := justAlias().FindStringSubmatch(flat)
			aliases[names[1]] = names[2]
		case justAssignment().MatchString(flat):
			groups := justAssignment().FindStringSubmatch(flat)
			f.variables = append(f.variables, justVariable{
				name: groups[2], expression: line.From(len(groups[0])), exported: groups[1] != "",
			})
			current, attributed = &recipe{}, false
		case justHeader().MatchString(flat):
			current = f.addRecipe(line, !attributed)
			attributed = false
		case strings.HasPrefix(flat, "import") || strings.HasPrefix(flat, "unexport"):
			return nil
		default:
			// A module, the end of a long expression, or a header that is not plain.
			current, attributed = &recipe{}, false
			if f.first == "" {
				f.first = value.Hole
			}
		}
	}
	for alias, name := range aliases {
		if aliases[name] == "" {
			f.recipes[alias] = f.recipes[name]
		}
	}
	return f
}

func (f *justfile) set(groups []string) (plain bool) {
	on := groups[2] != "false"
	switch groups[1] {
	case "export":
		f.exportsAll = on
	case "positional-arguments":
		f.positional = on
	case "shell":
		f.shell = strings.NewReplacer("[", "", "]", "", `"`, "", "'", "", ",", " ").Replace(groups[2])
	default:
		return world.Names("quiet unstable ignore-comments windows-shell windows-powershell").Has(groups[1])
	}
	return true
}

func (f *justfile) addRecipe(header value.Text, plain bool) *recipe {
	flat := header.String()
	at, groups := justHeader().FindStringSubmatchIndex(flat), justHeader().FindStringSubmatch(flat)
	name, parameters := groups[1], header.Slice(at[4], at[5])
	// Two of one name are for different systems.
	r := &recipe{dependencies: strings.Fields(groups[len(groups)-1]), plain: plain && f.recipes[name] == nil}
	for _, p := range justParameter().FindAllStringSubmatchIndex(parameters.String(), -1) {
		r.parameters = append(r.parameters, justVariable{
			name: parameters.String()[p[6]:p[7]], variadic: p[3] > p[2], exported: p[5] > p[4],
			expression: parameters.Slice(max(0, p[8]), max(0, p[9])),
		})
	}
	f.recipes[name] = r
	if f.first == "" {
		f.first = name
	}
	return r
}

// isPlain reports whether a recipe and all that it depends on can be followed.
func (f *justfile) isPlain(name string, seen map[string]bool) bool {
	if plain, visited := seen[name]; visited {
		return plain
	}
	seen[name] = false
	r := f.recipes[name]
	if r == nil || !r.plain || r.hasShebang() && shebangOptions(r.lines[0].String()) == nil {
		return false
	}
	for _, dependency := range r.dependencies {
		if !f.isPlain(dependency, seen) {
			return false
		}
	}
	seen[name] = true
	return true
}

func (r *recipe) hasShebang() bool {
	return len(r.lines) > 0 && strings.HasPrefix(r.lines[0].TrimSpace().String(), "#!")
}
