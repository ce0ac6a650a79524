package world

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// The places on the runner that scripts commonly build paths from.
const (
	Home      = "/home/runner"
	Workspace = Home + "/work/repo/repo"
	TempDir   = Home + "/work/_temp"
)

// The files through which a step speaks to the runner.
const (
	EnvFile    = TempDir + "/github_env"
	OutputFile = TempDir + "/github_output"
	PathFile   = TempDir + "/github_path"
)

// RunnerEnv is what every step starts with, after GitHub's list of default variables.
var RunnerEnv = func() (env Env) {
	for _, pair := range [][2]string{
		{"CI", "true"}, {"GITHUB_ACTIONS", "true"}, {"HOME", Home}, {"GITHUB_WORKSPACE", Workspace}, {"RUNNER_TEMP", TempDir},
		{"GITHUB_ENV", EnvFile}, {"GITHUB_OUTPUT", OutputFile}, {"GITHUB_PATH", PathFile},
		{"GITHUB_STEP_SUMMARY", "/dev/null"}, {"GITHUB_STATE", "/dev/null"},
	} {
		env = env.Set(pair[0], value.Plain(pair[1]))
	}
	for key := range strings.FieldsSeq(`actor actor_id api_url base_ref event_name event_path graphql_url head_ref ref ref_name
		ref_protected ref_type repository repository_id repository_owner repository_owner_id retention_days run_attempt run_id
		run_number server_url sha triggering_actor workflow workflow_ref workflow_sha`) {
		env = env.Set("GITHUB_"+strings.ToUpper(key), GitHubKey(key).Text)
	}
	for name := range strings.FieldsSeq(`GITHUB_ACTION GITHUB_ACTION_REPOSITORY GITHUB_JOB RUNNER_ARCH RUNNER_ENVIRONMENT RUNNER_NAME
		RUNNER_OS RUNNER_TOOL_CACHE RUNNER_WORKSPACE PATH USER HOSTNAME ImageOS ImageVersion`) {
		env = env.Set(name, value.UnknownText())
	}
	return env
}()

// varyingKeys are the keys of the github context that a test tells runs apart by.
const varyingKeys Names = "actor actor_id base_ref event event_name head_ref ref ref_name ref_protected ref_type run_attempt triggering_actor"

// GitHubKey returns an unknown key of the github context, such as "ref" or "event.action".
func GitHubKey(key string) value.Value {
	key = strings.ToLower(key)
	if first, _, _ := strings.Cut(key, "."); varyingKeys.Has(first) {
		return value.Varying("github." + key)
	}
	return value.Shared("github." + key)
}

// filledKeys are the keys of the github context that no run leaves empty.
const filledKeys Names = "actor event_name ref ref_name repository repository_owner run_id run_number sha workflow"

// Empty reports whether a text is empty, and knows the unknowns of the runner that never are.
func Empty(t value.Text) value.Truth {
	if t.Empty() == value.Maybe && t.Has(func(o *value.Origin) bool {
		key, ofGitHub := strings.CutPrefix(o.Identity, "github.")
		return ofGitHub && filledKeys.Has(key)
	}) {
		return value.No
	}
	return t.Empty()
}

// Export sets a variable for the later steps, as a line in GITHUB_ENV does.
func (m *Machine) Export(name string, text value.Text) { m.Env = m.Env.Set(name, text) }

// ExportUnknown notes that a step may have set any variable for the later ones.
func (m *Machine) ExportUnknown() {
	m.Env = m.Env.MadeUnknownButKeyed()
}

// AddPath puts a folder first in the later steps' PATH, as a line in GITHUB_PATH does.
func (m *Machine) AddPath(dir value.Text) {
	old, _ := m.Env.Get("PATH", nil)
	m.Export("PATH", value.Concat(dir, value.Plain(":"), old))
}

// SetOutput sets an output of the running step.
func (m *Machine) SetOutput(name string, text value.Text) {
	m.Outputs = m.Outputs.Set(strings.ToLower(name), text)
}

// SetOutputCommand starts a line of a step's log that sets an output. It is the older way.
const SetOutputCommand = "::set-output"

// SetOutputFromLog reads a line of the log as the runner's ActionCommand does.
func (m *Machine) SetOutputFromLog(printed value.Text, at *Site) {
	line, _, _ := printed.Cut("\n")
	property, text, complete := line.From(min(line.Len(), len(SetOutputCommand))).Cut("::")
	name, named := strings.CutPrefix(strings.TrimSpace(property.String()), "name=")
	if !complete || !named || !property.Known() {
		m.Outputs = m.Outputs.MadeUnknown()
		return
	}
	for _, escape := range [][2]string{{"%0D", "\r"}, {"%0A", "\n"}, {"%25", "%"}} {
		text = text.Replace(escape[0], value.Plain(escape[1]), -1)
	}
	m.SetOutput(name, m.Keep(text, at).Through("step output", name, at.At))
}

// BeginStep readies the runner's files for a step.
func (m *Machine) BeginStep() { m.stepEnv, m.Outputs, m.unread = m.Env, Env{}, nil }

// EndStep reads the last lines of the runner's files, and returns the step's outputs.
func (m *Machine) EndStep(at *Site) Env {
	for i, name := range runnerFiles {
		if m.unread.of(i).Len() > 0 {
			m.tellRunner(i, value.Plain("\n"), at)
		}
		// A value with no end fails the step, unless its end is among the unknowns.
		if m.unread.of(i).Len() > 0 && name == EnvFile {
			m.ExportUnknown()
		}
	}
	return m.Outputs
}

var runnerFiles = [...]string{EnvFile, OutputFile, PathFile}

// writeToRunner handles a write to one of the runner's files, and reports whether it was one.
func (m *Machine) writeToRunner(name string, content value.Text, appending bool, at *Site) bool {
	i := slices.Index(runnerFiles[:], name)
	if i < 0 {
		return false
	}
	if !appending {
		m.unread = m.unread.with(i, value.Text{})
		switch path := m.Env.Variable("PATH"); name {
		case EnvFile:
			m.Env = m.stepEnv.With("PATH", path)
		case OutputFile:
			m.Outputs = Env{}
		}
	}
	m.tellRunner(i, content, at)
	return true
}

// tellRunner applies each entry as soon as it is whole. So a branch is joined name
// by name, and not as a file of which any line may be missing.
func (m *Machine) tellRunner(file int, content value.Text, at *Site) {
	rest := m.Keep(value.Concat(m.unread.of(file), content), at)
	for m.Spend(1, at) {
		line, after, whole := rest.Cut("\n")
		name, text, assigns := line.Cut("=")
		if before, delimiter, multiline := line.Cut("<<"); whole && multiline && before.Len() < name.Len() {
			name, assigns = before, true
			text, after, whole = cutAtDelimiter(after, delimiter.String())
		}
		if !whole {
			break
		}
		rest = after
		switch {
		case runnerFiles[file] == PathFile:
			m.AddPath(line)
		case !name.Known() && runnerFiles[file] == EnvFile:
			m.ExportUnknown()
		case !name.Known():
			m.Outputs = m.Outputs.MadeUnknown()
		case assigns && runnerFiles[file] == EnvFile:
			m.Export(name.String(), text.Through("GITHUB_ENV", name.String(), at.At))
		case assigns:
			m.SetOutput(name.String(), text.Through("step output", name.String(), at.At))
		}
	}
	m.unread = m.unread.with(file, rest)
}

// cutAtDelimiter splits text around the line that ends a value. An unknown before
// the delimiter may itself end in a line break.
func cutAtDelimiter(text value.Text, delimiter string) (before, after value.Text, found bool) {
	start := 0
	for line := range strings.Lines(text.String()) {
		lead, ends := strings.CutSuffix(line, delimiter+"\n")
		switch {
		case ends && lead == "":
			return text.Slice(0, max(0, start-1)), text.From(start + len(line)), true
		case ends && strings.HasSuffix(lead, value.Hole):
			return value.UnknownText(text), text.From(start + len(line)), true
		}
		start += len(line)
	}
	return value.Text{}, value.Text{}, false
}
