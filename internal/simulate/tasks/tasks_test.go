package tasks_test

import (
	"testing"

	"github.com/matrixvet/matrixvet/internal/simulate/beside"
)

// compare runs each script beside the real program, and wants every command to be known.
func compare(t *testing.T, program string, files map[string]string, scripts ...string) {
	var cases []beside.Case
	for _, script := range scripts {
		cases = append(cases, beside.Case{Script: script, Files: files})
	}
	beside.Compare(t, cases, 1, program)
}

const packageJSON = `{"name": "x", "version": "1.0.0", "scripts": {
  "preunit": "emit pre", "unit": "emit unit $npm_lifecycle_event \"$npm_config_shard\"", "postunit": "emit post",
  "test": "emit test", "outer": "npm run unit", "forward": "npm run unit --", "both": "emit a && cd d && emit $V > f",
  "broken": "false && emit no"
}}`

func TestNPM(t *testing.T) {
	const npm = "npm_config_update_notifier=false npm "
	compare(t, "npm", map[string]string{"package.json": packageJSON, "d/keep": ""},
		npm+"run unit --shard=1/2",
		npm+"run -s unit --shard 1/2",
		npm+`test x -- -a "it's" -- d`,
		npm+"run outer -- --shard=$V y",
		npm+"run forward --ignore-scripts -- --shard=$V",
		"cd d; "+npm+"run both -- z",
		"cd /; "+npm+`--prefix "$OLDPWD" t`,
		npm+"run broken; emit no",
	)
}

func TestPNPM(t *testing.T) {
	compare(t, "pnpm", map[string]string{"package.json": packageJSON, "d/keep": ""},
		"pnpm run unit --shard=1 -- x", "pnpm test --shard=$V x", "pnpm -C d both --x")
}

func TestJust(t *testing.T) {
	files := map[string]string{"d/keep": "", "justfile": `
set positional-arguments
mode := "debug"
export LEVEL := env_var_or_default("V", "1")
other := env('ABSENT', 'fallback')
alias t := test

# The first is the default.
all: build test
    emit all

[private]
build:
    @emit build {{mode}} {{ other }} $LEVEL
    -false
    emit a \
      b > f

test target="host" *flags: build
    emit test {{target}} {{flags}} "$@"

script $NAME:
    #!/usr/bin/env bash
    set -e
    cd d
    emit "$NAME" {{NAME}} > f

broken:
    false
    emit no
`}
	compare(t, "just", files,
		"just", "just mode=$V build", "cd d; just t arm -v 'a b'", "just script $V build build", "just broken; emit no")
}

func TestTask(t *testing.T) {
	files := map[string]string{"d/keep": "", "Taskfile.yml": `
version: '3'
vars: {MODE: debug, V: fixed, SOFT: '{{.SOFT | default "soft"}}'}
env: {LEVEL: file, V: file}
tasks:
  default: emit default {{.MODE}} {{.V}} {{.SOFT}} $LEVEL $V
  list: [emit one, emit two]
  test:
    deps: [list]
    dir: d
    vars: {OWN: own}
    env: {LEVEL: '{{.MODE}}'}
    cmds:
      - emit test {{.OWN}} $LEVEL {{.CLI_ARGS}} > f
      - {cmd: 'false', ignore_error: true}
      - {task: default, vars: {MODE: called}}
  broken:
    cmds:
      - |
        false
        emit no
`}
	compare(t, "task", files,
		"task", "SOFT=$V task default MODE=$V", "task test OWN=given -- -v 'a b'", "cd d; task SOFT=x", "task broken; emit no")
}
