package limit

// The limits on reading a file.
var (
	// Past it, a workflow is refused; a followed file is unknown.
	FileSize = declare("file size", 1<<20, "bytes")
	// Past it, the file is refused.
	Nodes = declare("YAML size", 50_000, "entries")
	// Past it, the file is refused.
	Nesting = declare("YAML nesting", 64, "levels")
	// Past it, the file is refused.
	Keys = declare("keys in a mapping", 1000, "keys")
	// Past it, the file is refused; a long scalar counts as one node for each 64 bytes.
	Aliases = declare("alias expansion", 200_000, "nodes")
)

// The limits on expanding a workflow into its jobs.
var (
	// Past it, the matrix is not expanded; if it has no `exclude`, there is a `too-many-jobs` finding.
	Product = declare("the product of axes", 100_000, "combinations")
	// Past it, the matrix is not expanded.
	Comparisons = declare("include and exclude matching", 20_000_000, "comparisons")
	// Past it, the later jobs are not checked.
	Jobs = declare("jobs in a workflow", 20_000, "jobs")
	// Past it, the next call is not followed, and GitHub rejects it.
	CallDepth = declare("levels of reusable workflows", 10, "levels")
	// Past it, further calls are not followed.
	Calls = declare("calls of reusable workflows", 1000, "calls for one workflow")
)

// The limits on expressions.
var (
	// Past it, the expression is refused, as by GitHub.
	ExprLength = declare("expression length", 21_000, "bytes")
	// Past it, the expression is refused, as by GitHub.
	ExprDepth = declare("expression depth", 50, "levels")
	// Past it, further expressions are unknown, and a job too costly to judge is left out.
	Evaluation = declare("evaluation work", 2_000_000, "operations for one workflow")
)
