package knowledge

import "strings"

// Go is the Go toolchain.
var Go = register(Language{
	ID: "go", Title: "Go", Words: []string{"go", "golang"},
	SeriesLength: 2,
	Prefixes:     []string{"go"},
	Products:     []string{"go"},

	Setups:       []Setup{{Action: "actions/setup-go", Input: "go-version", FileInput: "go-version-file"}},
	Images:       []string{"golang"},
	VersionFiles: []string{".go-version"},
	ProjectFiles: []string{"go.mod", "go.work"},
	Extensions:   []string{".go"},
	Manifests:    []Manifest{{File: "go.mod", Pattern: `(?m)^\s*go[ \t]+(\d+\.\d+(?:\.\d+)?)`, Notation: Lowest}},

	Programs: strings.Fields("go gotestsum ginkgo"),
	Tests:    []string{"go test", "gotestsum", "ginkgo"},
	Chores:   commands("go", "mod get env version clean list"),
})
