package limit

// The limits on a branch's required status checks.
var (
	RequiredChecks = declare("required status checks", 500, "names")
	RulePages      = declare("pages of a branch's rules", 20, "pages")
)
