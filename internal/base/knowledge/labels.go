package knowledge

import (
	"slices"
	"strings"
)

// labelInputs lists, by action, the inputs that only name a cache, an upload or a report.
// The names are those of each action's action.yml.
var labelInputs = map[string][]string{
	"actions/cache":                            {"key"},
	"actions/cache/restore":                    {"key"},
	"actions/cache/save":                       {"key"},
	"buildjet/cache":                           {"key"},
	"useblacksmith/cache":                      {"key"},
	"runs-on/cache":                            {"key"},
	"swatinem/rust-cache":                      {"key"},
	"hendrikmuhs/ccache-action":                {"key"},
	"shivammathur/cache-extensions":            {"key"},
	"ruby/setup-ruby":                          {"cache-version"},
	"actions/upload-artifact":                  {"name"},
	"actions/upload-pages-artifact":            {"name"},
	"codecov/codecov-action":                   {"name", "flags", "env_vars", "job_code"},
	"codecov/test-results-action":              {"name", "flags", "env_vars"},
	"dorny/test-reporter":                      {"name"},
	"github/codeql-action/analyze":             {"category"},
	"enricomi/publish-unit-test-result-action": {"check_name", "comment_title"},
	"mikepenz/action-junit-report":             {"check_name"},
	"scacap/action-surefire-report":            {"check_name"},
}

// anyLabelInput lists the inputs that are labels in whichever action has them.
var anyLabelInput = []string{
	"restore-keys", "cache-key", "cache_key", "shared-key", "prefix-key", "cache-suffix", "cache-prefix", "cache-name",
	"cache-key-prefix", "cache-key-suffix", "custom-cache-key", "custom-cache-suffix", "cache-environment-key",
	"cache-downloads-key", "flag-name",
}

// IsLabelInput reports whether an input of an action only names something. The action is in lower case.
func IsLabelInput(action, input string) bool {
	input = strings.ToLower(input)
	return slices.Contains(labelInputs[action], input) || slices.Contains(anyLabelInput, input)
}

var labelVariables = []string{
	"COVERALLS_FLAG_NAME", "COVERALLS_SERVICE_JOB_ID", "CODECOV_FLAGS", "CODECOV_FLAG", "CODECOV_NAME",
	"CACHE_KEY",
}

// IsLabelVariable reports whether a variable only names a cache or a report.
func IsLabelVariable(name string) bool { return slices.Contains(labelVariables, name) }

var preludeActions = []string{"actions/checkout", "step-security/harden-runner"}

// IsPreludeAction reports whether an action is one that even a job with nothing to do may start with.
func IsPreludeAction(action string) bool { return slices.Contains(preludeActions, action) }

var recordingActions = []string{
	"actions/cache", "actions/cache/restore", "actions/cache/save", "actions/upload-artifact",
	"codecov/codecov-action", "codecov/test-results-action", "coverallsapp/github-action", "dorny/test-reporter",
}

// IsRecordingAction reports whether an action only keeps or reports results. No variable changes what the job tests there.
func IsRecordingAction(action string) bool {
	return slices.Contains(recordingActions, action) || IsPreludeAction(action)
}

var idlePrograms = []string{"true", "false", "sleep", "date", "cat", "tee", "env", "printenv", "bash", "sh"}

// IsIdleProgram reports whether a program does nothing of its own but wait or print.
func IsIdleProgram(name string) bool { return slices.Contains(idlePrograms, name) }
