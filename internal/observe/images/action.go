package images

import (
	"regexp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// knownActions says what the actions that matter do with their inputs.
var knownActions map[string]func(r *run, s *step, with value.Value)

func init() {
	knownActions = map[string]func(*run, *step, value.Value){
		"actions/checkout":        checkOut,
		"actions/upload-artifact": uploads,

		"helm/kind-action":            helmKindAction.use,
		"engineerd/setup-kind":        engineerdSetupKind.use,
		"container-tools/kind-action": containerToolsKindAction.use,
		"absaoss/k3d-action":          wraps("args", "k3d cluster create "),

		"nick-fields/retry":      wraps("command", ""),
		"nick-invision/retry":    wraps("command", ""),
		"step-security/retry":    wraps("command", ""),
		"wandalen/wretry.action": wraps("command", ""),
		"coactions/setup-xvfb":   wraps("run", ""),
		"gabrielbb/xvfb-action":  wraps("run", ""),

		"addnab/docker-run-action":                   pulls("image"),
		"docker/build-push-action":                   builds("tags"),
		"docker/metadata-action":                     builds("images"),
		"redhat-actions/buildah-build":               builds("image"),
		"docker/login-action":                        logsIn,
		"redhat-actions/podman-login":                logsIn,
		"docker/setup-qemu-action":                   func(r *run, _ *step, _ value.Value) { r.emulates = true },
		"scribemd/docker-cache":                      func(r *run, _ *step, _ value.Value) { r.loaded = true },
		"ishworkh/container-image-artifact-download": func(r *run, _ *step, _ value.Value) { r.loaded = true },

		// These only name things after the values that they get.
		"actions/cache": ignores, "actions/cache/restore": ignores, "actions/cache/save": ignores,
		"actions/download-artifact": ignores, "codecov/codecov-action": ignores,
	}
}

// action follows a `uses` step.
func (r *run) action(s *step) (outputs value.Value) {
	with := r.eval(s.With, &s.frame)
	if with.Kind == value.Object {
		for i, input := range with.Fields {
			if input.Value.Text.Key() != "" {
				with.Fields[i].Value.Text = input.Value.Text.Through("input", input.Key, keySpan(s.With, input.Key))
			}
		}
	}
	name, _ := s.Action()
	switch use := knownActions[name]; {
	case strings.HasPrefix(name, "docker://"):
		if !s.mode.Maybe && !s.mode.Tolerated {
			r.Containers = append(r.Containers, s.Uses.Span)
		}
		r.pull(Pull{Ref: value.OfScalar(s.Uses).From(len("docker://")), Route: Declared, At: s.Uses.Span, Mode: s.mode})
	case strings.HasPrefix(name, "./"):
		if outputs, ok := r.localAction(s, with); ok {
			return outputs
		}
		r.unreadableAction(s, with)
	case use != nil:
		use(r, s, with)
	default:
		r.unreadableAction(s, with)
	}
	r.collect(s.Uses.Span)
	return value.Anything()
}

func uploads(r *run, s *step, with value.Value) {
	r.Uploads = append(r.Uploads, Upload{s.Step, with, !s.runs.assumed && !s.mode.Maybe, s.runs.text, s.mode.Tolerated, s.afterFailure})
}

func ignores(*run, *step, value.Value) {}

// wraps is an action that runs one of its inputs as a script.
func wraps(input, prefix string) func(*run, *step, value.Value) {
	return func(r *run, s *step, with value.Value) {
		script, interpreter := with.Get(input).Text, with.Get("shell").Text.String()
		if script.Len() == 0 || interpreter != "" && !isShell(interpreter) {
			r.unreadableAction(s, with)
			return
		}
		if prefix != "" {
			script = value.Concat(value.Plain(prefix), value.Join(script.Fields(), " "))
		}
		c := s.command(shell.Resolve(workspace, with.Get("working-directory").Text.String()))
		c.Tolerated = c.Tolerated || with.Get("continue_on_error").Text.String() == "true"
		r.stepScript(s.Node, script, c)
	}
}

func pulls(input string) func(*run, *step, value.Value) {
	return func(r *run, s *step, with value.Value) {
		if with.Get("username").Truth() != value.No {
			logsIn(r, s, with)
		}
		r.pull(Pull{Ref: with.Get(input).Text, Route: Pulled, At: s.Uses.Span, Mode: s.mode})
	}
}

// builds is an action whose input lists the images that it makes. A name without
// a tag gets its tags elsewhere.
func builds(input string) func(*run, *step, value.Value) {
	return func(r *run, s *step, with value.Value) {
		for _, name := range with.Get(input).Text.Replace(",", value.Plain(" "), -1).Fields() {
			r.built(name, s.Uses.Span)
			if name.Known() && !strings.Contains(name.String(), ":") {
				r.built(value.Concat(name, value.Plain(":"), value.UnknownText()), s.Uses.Span)
			}
		}
		if with.Get("outputs").Truth() != value.No {
			r.mayBuild = s.Uses.Span
		}
	}
}

func logsIn(r *run, _ *step, with value.Value) { r.login(with.Get("registry").Text.String()) }

var exportedByScript = regexp.MustCompile(`exportVariable\(\s*["'\x60](\w+)`)

func (r *run) unreadableAction(s *step, with value.Value) {
	name, _ := s.Action()
	if !strings.HasPrefix(name, "actions/") {
		r.lost = true
	}
	base := name[strings.IndexByte(name, '/')+1:]
	if strings.Contains(with.Get("script").Text.String(), "exportVariable") || containsAny(base, "dotenv", "-env", "env-", "envs", "variables") && !strings.Contains(base, "envtest") {
		r.openEnv = true
	}
	for _, match := range exportedByScript.FindAllStringSubmatch(with.Get("script").Text.String(), 100) {
		r.env.vars[match[1]] = value.UnknownText()
	}
	if containsAny(base, buildWords...) && !strings.Contains(base, "setup") {
		r.mayBuild = s.Uses.Span
	}
	if strings.Contains(base, "login") {
		r.login(value.Hole)
	}
	if with.Kind != value.Object {
		return
	}
	for _, input := range with.Fields {
		if text := input.Value.Text; !containsAny(strings.ToLower(input.Key), "name", "key", "title", "message", "body", "text") {
			r.feedUnreadable(name, text)
			r.hand(text, s.Uses.Span, s.mode, strings.Contains(base, "build"))
		}
	}
}

func containsAny(s string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}

// remoteCall looks at what a job gives to a workflow of another repository.
func (r *run) remoteCall(f *frame) {
	if uses := r.def.Node.Get("uses"); uses != nil && r.def.Calls() == "" {
		s := &step{Step: &workflow.Step{Node: r.def.Node, Uses: uses, With: r.def.Node.Get("with")}, frame: *f}
		r.unreadableAction(s, r.eval(s.With, f))
	}
}
