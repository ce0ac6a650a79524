package limit

// The limits on reading a pull request's base from GitHub.
var (
	BaseRequests = declare("requests for the base of a pull request", 200, "requests")
	BaseSize     = declare("the size of a pull request's base", 64<<20, "bytes")
)
