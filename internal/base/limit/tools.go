package limit

// The limits on working out which version of a tool runs.
var (
	ToolCommands = declare("commands that may run or choose a tool", 10_000, "for one job")
	ToolChoices  = declare("choices behind one command's tool version", 50, "choices")
)
