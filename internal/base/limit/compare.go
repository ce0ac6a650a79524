package limit

// The limits on comparing revisions, on trying fixes, and on the search for unused patterns.
var (
	Pairing         = declare("pairing changed jobs", 2_000_000, "comparisons")
	DroppedVersions = declare("dropped versions looked for in other files", 20, "versions")
	PatternSearch   = declare("the search for what ignore patterns match", 100_000, "paths")
	Trials          = declare("edits tried one at a time", 40, "edits")
)
