package limit

// The limits on any answer.
var (
	WebAnswer = declare("the size of any other answer", 16<<20, "bytes")
	Redirects = declare("redirects", 5, "redirects")
)

// The limits on asking which images and tool versions exist.
var (
	Images         = declare("images in a run", 1000, "images")
	RegistryAnswer = declare("the size of a registry's answer", 4<<20, "bytes")
	TagPages       = declare("pages of a tag list", 20, "pages")
	ToolVersions   = declare("tool versions in a run", 1000, "versions")
	VersionLists   = declare("version lists in a run", 40, "lists")
	ListPages      = declare("pages of a version list", 25, "pages")
)

// The limits on what is asked of GitHub: other repositories' files, a pull request's base, and a branch's rules.
var (
	RemoteFiles  = declare("files of other repositories", 200, "files")
	RemoteRounds = declare("files of other repositories that lead to one another", 8, "files")
	BaseRequests = declare("requests for the base of a pull request", 200, "requests")
	BaseSize     = declare("the size of a pull request's base", 64<<20, "bytes")
	RulePages    = declare("pages of a branch's rules", 20, "pages")
)
