package limit

// The limits on the work of following steps.
var (
	Work          = declare("tracing work", 40_000_000, "operations for one workflow")
	JobWork       = declare("tracing work for one job", 2_000_000, "operations")
	FilesFollowed = declare("files followed", 500, "files for one job")
	FileChanges   = declare("file changes", 100_000, "changes for one job")
)

// The limits on scripts and makefiles, and on the values in them.
var (
	ScriptSize    = declare("script size", 256<<10, "bytes")
	ScriptNesting = declare("nesting in shell and make", 200, "levels")
	Recursion     = declare("recursion", 3, "calls of one script, function or target")
	LoopRounds    = declare("rounds of a loop", 100, "rounds")
	Growth        = declare("string growth", 1<<20, "bytes")
	TextSize      = declare("text that a program works on", 64<<10, "bytes")
	ArrayItems    = declare("items in an array", 1000, "items")
	GlobMatches   = declare("files that a pattern matches", 100, "files")
	Alternatives  = declare("alternatives of a value", 8, "alternatives")
	PatternSize   = declare("pattern size", 300, "bytes")
)

// The limits on working out images and tool versions from what was followed.
var (
	Observation  = declare("work on what was traced", 20_000_000, "operations for one workflow")
	BuildWork    = declare("work on Dockerfiles and Compose files", 100_000, "operations for one command")
	ToolCommands = declare("commands that may run or choose a tool", 10_000, "for one job")
	ToolChoices  = declare("choices behind one command's tool version", 50, "choices")
)
