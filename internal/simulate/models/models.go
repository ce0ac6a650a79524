// Package models says what everyday programs and actions do to the runner: their
// output, status, files and variables, and the commands that they start. An option
// that a model does not implement makes unknown whatever it could affect.
package models

import (
	"maps"
	"strings"

	"github.com/matrixvet/matrixvet/internal/simulate/filter"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
	"github.com/matrixvet/matrixvet/internal/simulate/makefile"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
	"github.com/matrixvet/matrixvet/internal/simulate/tasks"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Set is some models, by the names of their programs and actions.
type Set struct {
	Programs map[string]world.Program
	Actions  map[string]world.Action
}

// Table holds all models, with what they have parsed of one repository. It is safe
// for concurrent use.
type Table struct {
	Set
	shell     shell.Interpreter
	make      makefile.Interpreter
	tasks     tasks.Runners
	documents query.Documents
}

// New returns the models of this package with some others. A later one replaces an
// earlier one of the same name.
func New(others ...Set) *Table {
	t := &Table{}
	t.make.Shell, t.tasks.Shell = &t.shell, &t.shell
	t.Programs, t.Actions = t.programs(), t.actions()
	for _, set := range others {
		maps.Copy(t.Programs, set.Programs)
		maps.Copy(t.Actions, set.Actions)
	}
	return t
}

// Forget frees what has been parsed. No job may be running.
func (t *Table) Forget() {
	t.shell, t.make = shell.Interpreter{}, makefile.Interpreter{Shell: &t.shell}
	t.tasks, t.documents = tasks.Runners{Shell: &t.shell}, query.Documents{}
}

const (
	// inert programs change no file that is there, and are run to succeed.
	inert world.Names = `b2sum base64 chgrp chmod chown column date df dig du file free getconf getent groups
		hostname hostnamectl id ifconfig ip journalctl kill killall locale ls lsb_release lsblk
		lscpu lsof md5sum netstat nproc od pkill ps sha1sum sha256sum sha512sum shasum sleep ss stat
		swapoff sync sysctl systemctl tac tput tree uptime uuidgen whoami`
	// questions are run for their status.
	questions world.Names = "cmp diff expr nc pgrep ping which"
	// readers may create files, and change none that they are given.
	readers world.Names = "actionlint apt apt-get brew gh hadolint helm kubectl kustomize pip pip3 shellcheck yamllint zip"
)

func (t *Table) programs() map[string]world.Program {
	programs := map[string]world.Program{
		"make": t.make.Run, "gmake": t.make.Run, "echo": echo, "printf": printf,
		"true": ending(world.Succeeded), "false": ending(world.Failed),
		"env": env, "printenv": printenv, "sudo": sudo, "xargs": xargs, "find": find,
		"mkdir": mkdir, "touch": touch, "rm": remove, "rmdir": removeFolder, "unlink": remove, "mktemp": mktemp,
		"cp": copyFiles, "mv": copyFiles, "install": copyFiles, "ln": link, "realpath": realpath, "readlink": realpath,
		"tar": tar, "unzip": unzip, "patch": patch, "rsync": rsync,
		"gzip": compress, "gunzip": compress, "xz": compress, "zstd": compress,
		"curl": curl, "wget": wget, "git": git, "uname": uname,
	}
	for _, name := range []string{"bash", "sh", "dash", "ash"} {
		programs[name] = t.interpreter
	}
	for name, w := range wrappers {
		programs[name] = w.run
	}
	families := map[world.Names]world.Program{
		inert: printing(world.Presumed), questions: printing(world.Undecided), readers: client,
	}
	for names, model := range families {
		for name := range strings.FieldsSeq(string(names)) {
			programs[name] = model
		}
	}
	maps.Copy(programs, filter.Programs(&t.documents))
	return programs
}

func ending(status world.Status) world.Program {
	return func(*world.Machine, *world.Command) world.Status { return status }
}

func printing(status world.Status) world.Program {
	return func(m *world.Machine, c *world.Command) world.Status {
		m.PrintUnknown(c)
		return status
	}
}

// Reader is the model of a program that may create files, and changes none that is there.
func Reader(m *world.Machine, c *world.Command) world.Status {
	m.MayCreate()
	m.PrintUnknown(c)
	return world.Presumed
}

var own = New()

// IsPlumbing reports whether a program's model here is all that it does: it runs no
// code of the user's, except by commands that have events of their own.
func IsPlumbing(program string) bool { return own.Programs[program] != nil }

// IsPlumbingAction is IsPlumbing for an action.
func IsPlumbingAction(name string) bool { return own.Actions[name] != nil }
