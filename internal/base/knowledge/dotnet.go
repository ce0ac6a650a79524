package knowledge

import "github.com/matrixvet/matrixvet/internal/base/version"

// DotNet is the .NET SDK and its runtimes.
var DotNet = register(Language{
	ID: "dotnet", Title: ".NET", Words: []string{"dotnet"},
	SeriesLength: 2,
	Prefixes:     []string{"netcoreapp", "net"},
	Normalize: func(v version.Version) []int {
		switch major := v.Numbers[0]; {
		case major >= 20:
			return nil // net48 is the .NET Framework of Windows
		case major > 3 && len(v.Numbers) == 1:
			return []int{major, 0} // there has been no minor release since 3.1
		}
		return v.Numbers
	},
	Products: []string{"dotnet"},

	// Source: actions/setup-dotnet 5e931af, src/setup-dotnet.ts.
	Setups: []Setup{{Action: "actions/setup-dotnet", Input: "dotnet-version", FileInput: "global-json-file",
		DefaultFiles: []string{"global.json"}, Lines: true, Lookalikes: []string{"dotnet-channel"}}},
	Images:       []string{"mcr.microsoft.com/dotnet/sdk"},
	VersionFiles: []string{"global.json"},
	ProjectFiles: []string{"*.csproj", "*.fsproj", "Directory.Build.props"},
	VersionKeys:  map[string][]string{"global.json": {"sdk.version"}},
	Extensions:   []string{".cs", ".fs"},

	Programs: []string{"dotnet"},
	Tests:    commands("dotnet", "test vstest"),
	Chores:   commands("dotnet", "restore tool nuget workload clean new add remove list sdk dev-certs"),

	Plugins:  []string{"dotnet", "dotnet-core"},
	ChosenBy: `global\.json|globaljson|dotnet-install|DOTNET_ROOT`,
})
