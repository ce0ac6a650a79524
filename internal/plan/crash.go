package plan

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Contain does some work on the workflow. A panic in it becomes the workflow's Crash,
// so that one file cannot keep the others from being checked.
func (w *Workflow) Contain(work func()) {
	defer func() {
		if cause := recover(); cause != nil && w.Crash == nil {
			w.Crash = fmt.Errorf("%v (in %s)", cause, panicSite())
		}
	}()
	work()
}

// panicSite names the innermost calls of a panic that is being recovered, for a bug report.
func panicSite() string {
	const ownFrames, framesShown = 3, 3
	counters := make([]uintptr, 32)
	frames := runtime.CallersFrames(counters[:runtime.Callers(ownFrames, counters)])
	var places []string
	for more := true; more && len(places) < framesShown; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") {
			places = append(places, fmt.Sprintf("%s:%d", path.Base(frame.Function), frame.Line))
		}
	}
	return strings.Join(places, ", ")
}
