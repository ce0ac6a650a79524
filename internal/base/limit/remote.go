package limit

// The limits on fetching the actions and workflows of other repositories.
var (
	RemoteFiles  = declare("files of other repositories", 200, "files")
	RemoteRounds = declare("files of other repositories that lead to one another", 8, "files")
)
