// Package releases asks the lists that setup actions read whether a tool version
// can be had on a platform. Each installer's file names the source that it follows.
package releases

import (
	"context"
	"sync"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
)

// Verdict is what the lists say of one request.
type Verdict struct {
	Status verify.Status
	// List names the list that left the request unverified, and Err says why.
	List string
	Err  error

	// The rest is set where the version is missing.

	// Obstacle is what stands in the way.
	Obstacle Obstacle
	// Alternatives are versions that work in its place, the nearest first.
	Alternatives []string
	// Runner is a hosted runner with the same system that can get it, or "".
	Runner string
}

// Obstacle is the reason why an installer cannot get a version.
type Obstacle uint8

// The obstacles.
const (
	// NotBuilt means that the version has no build for the platform.
	NotBuilt Obstacle = iota
	// NoPlatform means that no version has one.
	NoPlatform
	// Unreadable means that the installer does not take the text for a version.
	Unreadable
	// Prerelease means that it would work with the input allow-prereleases.
	Prerelease
	// OldInstaller means that it would work with the installer's newest release.
	OldInstaller
)

// Answers holds the verdict on each request. The zero value has asked nothing.
type Answers struct {
	verdicts map[*tools.Request]*Verdict
}

// Of returns the verdict on a request. One that is nil, or was not asked, is skipped.
func (a Answers) Of(r *tools.Request) Verdict {
	if verdict := a.verdicts[r]; verdict != nil {
		return *verdict
	}
	return Verdict{Status: verify.Skipped}
}

// Status returns the verdict on a request in a word. One that is nil, or was not asked, is skipped.
func (a Answers) Status(r *tools.Request) verify.Status { return a.Of(r).Status }

// Ask puts the requests to the lists, side by side. A request whose answer rests on what
// a label such as ubuntu-latest means is left out once that may have changed.
func Ask(ctx context.Context, client *web.Client, requests []*tools.Request, today time.Time) Answers {
	answers := Answers{map[*tools.Request]*Verdict{}}
	if client == nil {
		return answers
	}
	lists := &library{client: client}
	byQuestion, mentions := map[question]*Verdict{}, mentions{}
	var group sync.WaitGroup
	for _, r := range requests {
		q, ok := questionOf(r, mentions)
		if !ok || q.installer.byRelease && runner.MayHaveMoved(q.label, today) {
			continue
		}
		if byQuestion[q] == nil {
			places := q.search().places
			if len(places) == 0 {
				continue
			}
			verdict := &Verdict{Status: verify.Unverified, List: "further lists"}
			byQuestion[q] = verdict
			if len(byQuestion) > limit.ToolVersions.Max {
				verdict.Err = limit.ToolVersions
			} else {
				verdict.Err = lists.order(ctx, places)
			}
			if verdict.Err == nil {
				group.Go(func() { *verdict = lists.judge(ctx, q) })
			}
		}
		answers.verdicts[r] = byQuestion[q]
	}
	group.Wait()
	return answers
}
