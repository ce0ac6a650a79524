package limit

// The limits on reading a file.
var (
	FileSize = declare("file size", 1<<20, "bytes")
	Nodes    = declare("YAML size", 50_000, "entries")
	Nesting  = declare("YAML nesting", 64, "levels")
	Keys     = declare("keys in a mapping", 1000, "keys")
	Aliases  = declare("alias expansion", 200_000, "nodes")
)

// The limits on expanding a workflow into its jobs.
var (
	Product     = declare("the product of axes", 100_000, "combinations")
	Comparisons = declare("include and exclude matching", 20_000_000, "comparisons")
	Jobs        = declare("jobs in a workflow", 20_000, "jobs")
	Calls       = declare("calls of reusable workflows", 2000, "calls for one workflow")
	CallDepth   = declare("levels of reusable workflows", 10, "levels")
)

// The limits on expressions.
var (
	ExprLength = declare("expression length", 21_000, "bytes")
	ExprDepth  = declare("expression depth", 50, "levels")
	Evaluation = declare("evaluation work", 2_000_000, "operations for one workflow")
)
