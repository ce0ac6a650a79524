package world

import (
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Reason is why something is not followed.
type Reason uint8

// The reasons.
const (
	// Unparsed is a script or makefile that is not valid.
	Unparsed Reason = iota
	// OtherLanguage is a step for a shell that is not sh or bash.
	OtherLanguage
	// UnknownCode is a script, makefile or eval whose text cannot be known.
	UnknownCode
	// Lacking is a script that the repository does not have, and that nothing in sight makes.
	Lacking
	// Unsupported is a feature of the shell or make that is not implemented.
	Unsupported
	// Remote is a file of another repository; Needs has its address unless it was asked for in vain.
	Remote
	// CutShort is a loop or chain that went on past Limit, and was followed as unknown from there.
	CutShort
	// PastLimit is input past Limit.
	PastLimit
	// LargeText is data past Limit, which is unknown from there. No event is lost.
	LargeText
	// Unreached is the rest of a job, after a step that always fails.
	Unreached
)

// NotFollowed is something that a job does, or may do, of which there are no events.
type NotFollowed struct {
	Site
	// What names it as a noun phrase, such as "the script hack/up.sh".
	What   string
	Reason Reason
	Limit  *limit.Limit
	Needs  string
	// Err is why a Remote file could not be fetched.
	Err error
	// Inputs are the texts that went in, apart from the environment.
	Inputs []value.Text
	// Command is the program that would have run it, if there is one.
	Command *Command
	// Action is set where this is an action, or a called workflow.
	Action *ActionUsed
	// SetsVariables means that any variable may have changed. Files that Inputs name always may.
	SetsVariables bool
}

type gapKey struct {
	at    source.Span
	what  string
	limit *limit.Limit
}

// Skip reports something that is not followed, once for each place.
func (m *Machine) Skip(gap *NotFollowed) {
	key := gapKey{gap.At, gap.What, gap.Limit}
	if gap.Reason == PastLimit {
		key = gapKey{limit: gap.Limit}
	}
	// What went in may differ from one time to the next.
	if m.reported[key] && gap.Inputs == nil {
		return
	}
	if m.reported == nil {
		m.reported = map[gapKey]bool{}
	}
	m.reported[key] = true
	m.Emit(gap)
}

// Exceeded reports that a limit made a value unknown, or ended the work.
func (m *Machine) Exceeded(l *limit.Limit, at *Site) {
	if !m.reported[gapKey{limit: l}] {
		m.Skip(&NotFollowed{Site: *at, What: "the code here", Reason: PastLimit, Limit: l})
	}
}

// Cut reports that something went on past a bound, and is unknown from there.
func (m *Machine) Cut(what string, l *limit.Limit, at *Site) {
	m.Skip(&NotFollowed{Site: *at, What: what, Reason: CutShort, Limit: l})
}

// TooLarge reports that some data is unknown because of its size.
func (m *Machine) TooLarge(what string, l *limit.Limit, at *Site) {
	m.Skip(&NotFollowed{Site: *at, What: what, Reason: LargeText, Limit: l})
}

// Sized returns a text that a program works on, or an unknown line in place of one that is too large.
func (m *Machine) Sized(text value.Text, at *Site) value.Text {
	if bytesPerCost*text.Cost() <= limit.TextSize.Max {
		return text
	}
	m.TooLarge("a large text", limit.TextSize, at)
	return value.Concat(value.UnknownText(text), value.Plain("\n"))
}

// Enter returns the mode of a call made at a site. It fails, and says so, where
// the call is part of a cycle. A script may call itself with other arguments, so one
// repeat is no cycle yet.
func (m *Machine) Enter(at *Site, kind, name string, args []value.Text) (Mode, bool) {
	repeats := 0
	for f := at.Stack; f != nil; f = f.Caller {
		if f.Name == name && f.Kind == kind {
			repeats++
		}
	}
	mode := at.Mode
	mode.Stack = &Frame{kind, name, at.At, args, at.Stack}
	if repeats >= limit.Recursion.Max {
		m.Cut("a further call of the "+kind+" "+name, limit.Recursion, at)
	}
	return mode, repeats < limit.Recursion.Max
}
