// Package ask names what the outside has answered. Each kind of question has a
// package below this one.
package ask

import (
	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
)

// Answers are all that the rules know from outside. The zero value is an offline run's.
type Answers struct {
	Verdicts verify.Verdicts
	Releases releases.Answers
	Required github.Required
}
