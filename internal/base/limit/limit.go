// Package limit states every bound on input in one place. docs/limits.md lists
// them, and a test keeps the two in step.
package limit

import "fmt"

// Limit is one bound. As an error, it says that input went past it.
type Limit struct {
	Name string
	Max  int
	Unit string
}

func (l *Limit) Error() string {
	return fmt.Sprintf("past the limit on %s (%d %s)", l.Name, l.Max, l.Unit)
}

// All lists the limits in the order of their declaration.
var All []*Limit

func declare(name string, most int, unit string) *Limit {
	l := &Limit{name, most, unit}
	All = append(All, l)
	return l
}

// The limits.
var (
	FileSize       = declare("file size", 1<<20, "bytes")
	Nodes          = declare("YAML size", 50_000, "entries")
	Nesting        = declare("YAML nesting", 64, "levels")
	Keys           = declare("keys in a mapping", 1000, "keys")
	Aliases        = declare("alias expansion", 200_000, "nodes")
	Product        = declare("the product of axes", 100_000, "combinations")
	Comparisons    = declare("include and exclude matching", 20_000_000, "comparisons")
	Jobs           = declare("jobs in a workflow", 20_000, "jobs")
	ExprLength     = declare("expression length", 21_000, "bytes")
	ExprDepth      = declare("expression depth", 50, "levels")
	Growth         = declare("string growth", 1<<20, "bytes")
	ScriptSize     = declare("script size", 256<<10, "bytes")
	ScriptNesting  = declare("nesting in shell and make", 200, "levels")
	FilesFollowed  = declare("files followed", 500, "files for one job")
	Evaluation     = declare("evaluation work", 2_000_000, "operations for one workflow")
	Work           = declare("tracing work", 40_000_000, "operations for one workflow")
	JobWork        = declare("tracing work for one job", 2_000_000, "operations")
	Observation    = declare("work on what was traced", 20_000_000, "operations for one workflow")
	CallDepth      = declare("levels of reusable workflows", 10, "levels")
	FileChanges    = declare("file changes", 100_000, "changes for one job")
	TextSize       = declare("text that a program works on", 64<<10, "bytes")
	LoopRounds     = declare("rounds of a loop", 100, "rounds")
	Recursion      = declare("recursion", 3, "calls of one script, function or target")
	ArrayItems     = declare("items in an array", 1000, "items")
	GlobMatches    = declare("files that a pattern matches", 100, "files")
	Alternatives   = declare("alternatives of a value", 8, "alternatives")
	PatternSize    = declare("pattern size", 300, "bytes")
	Images         = declare("images in a run", 1000, "images")
	Findings       = declare("findings in a workflow", 1000, "findings")
	RegistryAnswer = declare("the size of a registry's answer", 4<<20, "bytes")
	WebAnswer      = declare("the size of any other answer", 16<<20, "bytes")
	TagPages       = declare("pages of a tag list", 20, "pages")
	Redirects      = declare("redirects", 5, "redirects")
)
