package limit

// The limits on findings, and on the search for unused patterns.
var (
	Findings       = declare("findings in a workflow", 1000, "findings")
	RequiredChecks = declare("required status checks", 500, "names")
	GateTrials     = declare("trials of summary jobs", 2000, "trials for one workflow")
	PatternSearch  = declare("the search for what ignore patterns match", 100_000, "paths")
)

// The limits on comparing revisions and on trying fixes.
var (
	Pairing         = declare("pairing changed jobs", 2_000_000, "comparisons")
	DroppedVersions = declare("dropped versions looked for in other files", 20, "versions")
	Trials          = declare("edits tried one at a time", 40, "edits")
)
