// Package releases asks the lists that setup actions read whether a tool version
// can be had on a platform.
package releases

import (
	"context"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
)

// Answers holds the verdict on each request. The zero value has asked nothing.
type Answers struct{}

// Status returns the verdict on a request in a word. One that is nil, or was not asked, is skipped.
func (a Answers) Status(_ *tools.Request) verify.Status { return verify.Skipped }

// Ask puts the requests to the lists, side by side.
func Ask(_ context.Context, _ *web.Client, _ []*tools.Request) Answers { return Answers{} }
