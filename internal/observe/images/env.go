package images

import (
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// The files through which a step speaks to the runner.
const (
	envFile    = tempDir + "/github_env"
	outputFile = tempDir + "/github_output"
)

// jobEnv is the environment that every step starts from.
type jobEnv struct {
	vars map[string]value.Text
	open *bool
}

var runnerVariables = map[string]string{
	"CI": "true", "GITHUB_ACTIONS": "true", "HOME": shell.Home, "GITHUB_WORKSPACE": workspace, "RUNNER_TEMP": tempDir,
	"GITHUB_ENV": envFile, "GITHUB_OUTPUT": outputFile,
	"GITHUB_STEP_SUMMARY": "/dev/null", "GITHUB_PATH": "/dev/null",
}

func (e *jobEnv) Lookup(name string) (value.Text, bool) {
	if text, ok := e.vars[name]; ok {
		return text, true
	}
	if known, ok := runnerVariables[name]; ok {
		return value.Plain(known), true
	}
	if strings.HasPrefix(name, "GITHUB_") && name != "GITHUB_JOB" {
		return githubKey(name[len("GITHUB_"):]).Text, true
	}
	if *e.open && name != "MAKEFILE_LIST" || strings.HasPrefix(name, "RUNNER_") || name == "GITHUB_JOB" || name == "PATH" || name == "USER" || name == "HOSTNAME" {
		return value.UnknownText(), true
	}
	return value.Text{}, false
}

func (e *jobEnv) Names() []string { return slices.Collect(maps.Keys(e.vars)) }

// setEnv applies an `env` mapping, whose entries cannot read one another.
func (r *run) setEnv(vars map[string]value.Text, n *source.Node, f *frame) {
	evaluated := r.eval(n, f)
	if evaluated.Kind != value.Object {
		r.openEnv = r.openEnv || n.Is(source.String)
		return
	}
	for _, field := range evaluated.Fields {
		text := field.Value.Text
		if text.Key() != "" {
			text = text.Through("env", field.Key, keySpan(n, field.Key))
		}
		vars[field.Key] = text
		r.watch(field.Key, text)
		r.noteVariable(text)
	}
}

// keySpan returns where a mapping's key is written, or else the mapping.
func keySpan(n *source.Node, key string) source.Span {
	if found := n.Pair(key).Key; found != nil {
		return found.Span
	}
	return n.Span.FirstLine()
}

// assignments reads what a step wrote to GITHUB_ENV or GITHUB_OUTPUT. It reports
// whether some of it is unknown.
func (r *run) assignments(file string, at source.Span, set func(name string, text value.Text)) (open bool) {
	content := r.disk.written[file]
	delete(r.disk.written, file)
	if !r.machine.Spend(strings.Count(content.String(), "\n"), at) {
		return true
	}
	for lines := content.Lines(); len(lines) > 0; {
		line := lines[0]
		lines = lines[1:]
		name, text, found := line.Cut("=")
		if before, delimiter, multiline := line.Cut("<<"); multiline && before.Len() < name.Len() {
			end := slices.IndexFunc(lines, func(t value.Text) bool { return t.String() == delimiter.String() })
			if end < 0 {
				return true
			}
			name, text, found, lines = before, value.Join(lines[:end], "\n"), true, lines[end+1:]
		}
		if !name.Known() {
			open = true
		} else if found {
			set(name.String(), text)
		}
	}
	return open
}

// replacing returns the value after an assignment that may not have happened.
func replacing(old, assigned value.Text, existed bool) value.Text {
	if existed && assigned.Assumed() && old.String() != assigned.String() {
		return value.UnknownText(assigned, old)
	}
	return assigned
}

// collect applies what a step wrote to the runner's files, and returns its outputs.
func (r *run) collect(at source.Span) (outputs value.Value) {
	open := r.assignments(envFile, at, func(name string, text value.Text) {
		old, existed := r.env.vars[name]
		r.env.vars[name] = replacing(old, text.Through("GITHUB_ENV", name, at), existed)
		r.watch(name, text)
	})
	r.openEnv = r.openEnv || open
	if _, wrote := r.disk.written[outputFile]; !wrote {
		return value.Anything()
	}
	set := map[string]value.Text{}
	r.assignments(outputFile, at, func(name string, text value.Text) {
		old, existed := set[strings.ToLower(name)]
		set[strings.ToLower(name)] = replacing(old, text.Through("step output", name, at), existed)
	})
	return value.Open(func(name string) value.Value {
		if text, ok := set[strings.ToLower(name)]; ok {
			return value.OfText(text)
		}
		// A program that we cannot read may have set it.
		return value.Anything()
	})
}
