package limit

// The limits of a comparison, and of the search for what a config's patterns match.
var (
	Pairing         = declare("pairing changed jobs", 2_000_000, "comparisons")
	DroppedVersions = declare("dropped versions looked for in other files", 20, "versions")
	PatternSearch   = declare("the search for what ignore patterns match", 100_000, "paths")
)
