package world

import "github.com/matrixvet/matrixvet/internal/base/source"

// FailureLost says that a command which has run could have failed without failing its script,
// and that the script shows no sign of wanting that.
type FailureLost struct {
	Site
	// Command is where the command starts. Site is that of what takes the place of its status.
	Command source.Span
	Cause   LossCause
}

// LossCause is why a shell forgets a failure.
type LossCause uint8

// The causes.
const (
	// PowerShellGoesOn, CmdGoesOn and ShellGoesOn are a later command in a script that does not stop at a failure.
	PowerShellGoesOn LossCause = iota
	CmdGoesOn
	ShellGoesOn
	// Piped is a pipe into tee, without pipefail.
	Piped
	// Chained is a place before &&, where -e does not apply, with more commands after the chain.
	Chained
)
