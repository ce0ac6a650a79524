package limit

// The limits on findings, and on the search for unused patterns.
var (
	// Past it, the rest are not listed.
	Findings = declare("findings in a workflow", 1000, "findings")
	// Past it, the rest are not compared with the jobs' names, and a notice says so.
	RequiredChecks = declare("required status checks", 500, "names")
	// Past it, a trial is one summary job with one matrix failing; later matrices are not tried, and a notice says
	// so.
	GateTrials = declare("trials of summary jobs", 2000, "trials for one workflow")
	// Past it, the remaining patterns are not reported as unused.
	PatternSearch = declare("the search for what ignore patterns match", 100_000, "paths")
)

// The limits on comparing revisions and on trying fixes.
var (
	// Past it, the other changed jobs count as added and removed, and the comparison says so.
	Pairing = declare("pairing changed jobs", 2_000_000, "comparisons")
	// Past it, where the edits are not safe together, the rest are left for a later run.
	Trials = declare("edits tried one at a time", 40, "edits")
)
