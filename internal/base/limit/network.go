package limit

// The limits on any answer.
var (
	// Past it, what it was asked for is not checked.
	WebAnswer = declare("the size of any other answer", 16<<20, "bytes")
	// Past it, the image is unverified.
	Redirects = declare("redirects", 5, "redirects")
)

// The limits on asking which images and tool versions exist.
var (
	// Past it, the rest are unverified.
	Images = declare("images in a run", 1000, "images")
	// Past it, the image is unverified, or the tag list is cut short.
	RegistryAnswer = declare("the size of a registry's answer", 4<<20, "bytes")
	// Past it, the list is cut short, which also happens after 5 seconds; a tag from it is suggested, but `--fix`
	// does not write it.
	TagPages = declare("pages of a tag list", 20, "pages")
	// Past it, the rest are unverified; a version counts once for each runner.
	ToolVersions = declare("tool versions in a run", 1000, "versions")
	// Past it, versions that need a further list are unverified.
	VersionLists = declare("version lists in a run", 40, "lists")
	// Past it, a version that is not on those pages is unverified.
	ListPages = declare("pages of a version list", 25, "pages")
)

// The limits on what is asked of GitHub: other repositories' files, a pull request's base, and a branch's rules.
var (
	// Past it, further actions and workflows are not followed.
	RemoteFiles = declare("files of other repositories", 200, "files")
	// Past it, the next file in the chain is not followed.
	RemoteRounds = declare("files of other repositories that lead to one another", 8, "files")
	// Past it, the Action gives a notice and checks without comparing.
	BaseRequests = declare("requests for the base of a pull request", 200, "requests")
	// Past it, the Action gives a notice and checks without comparing; this counts the listings and changed files
	// that are fetched.
	BaseSize = declare("the size of a pull request's base", 64<<20, "bytes")
	// Past it, the checks that later pages require are not known, and a notice says so.
	RulePages = declare("pages of a branch's rules", 20, "pages")
)
