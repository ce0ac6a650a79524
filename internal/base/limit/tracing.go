package limit

// The limits on the work of following steps.
var (
	// Past it, further scripts are not followed; the last quarter is shared out, so that a heavy job leaves some for
	// the jobs after it.
	Work = declare("tracing work", 40_000_000, "operations for one workflow")
	// Past it, that job's further scripts are not followed.
	JobWork = declare("tracing work for one job", 2_000_000, "operations")
	// Past it, further files are unknown.
	FilesFollowed = declare("files followed", 500, "files for one job")
	// Past it, no script of those steps is left out as needless.
	ReachedPaths = declare("files and folders that some steps name", 1000, "paths")
	// Past it, all files are unknown from there on.
	FileChanges = declare("file changes", 100_000, "changes for one job")
)

// The limits on scripts and makefiles, and on the values in them.
var (
	// Past it, the script is not followed.
	ScriptSize = declare("script size", 256<<10, "bytes")
	// Past it, the rest of that script is not followed.
	ScriptNesting = declare("nesting in shell and make", 200, "levels")
	// Past it, the next call is not followed.
	Recursion = declare("recursion", 3, "calls of one script, function or target")
	// Past it, the later rounds are followed once, with unknown values.
	LoopRounds = declare("rounds of a loop", 100, "rounds")
	// Past it, the value is unknown, in an expression, a script or make.
	Growth = declare("string growth", 1<<20, "bytes")
	// Past it, what `sed`, `jq` and the like make of a larger text is unknown, and so is a file that is appended to
	// past it.
	TextSize = declare("text that a program works on", 64<<10, "bytes")
	// Past it, the array is unknown.
	ArrayItems = declare("items in an array", 1000, "items")
	// Past it, the names are unknown.
	GlobMatches = declare("files that a pattern matches", 100, "files")
	// Past it, the value is unknown after the branch.
	Alternatives = declare("alternatives of a value", 8, "alternatives")
	// Past it, what the pattern matches is unknown; the same goes for a regular expression whose repeats come to
	// over 2,000 steps.
	PatternSize = declare("pattern size", 300, "bytes")
)

// The limits on working out images and tool versions from what was followed.
var (
	// Past it, further images are not worked out.
	Observation = declare("work on what was traced", 20_000_000, "operations for one workflow")
	// Past it, none of that command's images is checked.
	BuildWork = declare("work on Dockerfiles and Compose files", 100_000, "operations for one command")
	// Past it, the job's later tools are not listed, and none is compared with the matrix.
	ToolCommands = declare("commands that may run or choose a tool", 10_000, "for one job")
	// Past it, the job's later tools are not listed, and none is compared with the matrix.
	ToolChoices = declare("choices behind one command's tool version", 50, "choices")
)
