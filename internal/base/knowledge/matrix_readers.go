package knowledge

// A composite action can read the matrix without being given it. That is seen where the action is
// fetched, and this table stands in where it is not. The source of each row is its action.yml.
var matrixReaders = map[string][]string{
	"jupyterlab/maintainer-tools/.github/actions/base-setup": {"python-version", "node-version", "group"},
}

// MatrixKeysReadBy lists the keys that an action, in lower case, is known to read by itself.
func MatrixKeysReadBy(action string) []string { return matrixReaders[action] }
