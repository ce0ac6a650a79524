package limit

// The limits on asking which tool versions exist.
var (
	ToolVersions = declare("tool versions in a run", 1000, "versions")
	VersionLists = declare("version lists in a run", 40, "lists")
	ListPages    = declare("pages of a version list", 25, "pages")
)
