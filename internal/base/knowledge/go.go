package knowledge

import "strings"

// Go is the Go toolchain.
var Go = register(Language{
	ID: "go", Title: "Go", Words: []string{"go", "golang"},
	SeriesLength: 2,
	Prefixes:     []string{"go"},
	Normalize:    onlyVersionOne,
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

	Plugins:   []string{"go", "golang"},
	Switchers: strings.Fields("gimme gvm goenv"),
	ChosenBy:  `GOTOOLCHAIN|GOWORK|GOROOT|go\.(mod|work)\b|\bmod edit|\bgo work\b|\b(go|toolchain)@`,
	// A folder named go is most often GOPATH, which holds no toolchain.
	InstalledIn: `(?i)goroot|local/go/|gotip|sdk/go`,
})
