package limit

// The limits on a branch's required status checks.
var (
	RequiredChecks = declare("required status checks", 500, "names")
	GateTrials     = declare("trials of summary jobs", 2000, "trials for one workflow")
	RulePages      = declare("pages of a branch's rules", 20, "pages")
)
