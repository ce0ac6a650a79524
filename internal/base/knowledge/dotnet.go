package knowledge

// DotNet is the .NET SDK and its runtimes.
var DotNet = register(Language{
	ID: "dotnet", Title: ".NET", Words: []string{"dotnet"},
	SeriesLength: 2,
	Prefixes:     []string{"netcoreapp", "net"},
	Products:     []string{"dotnet"},

	// Source: actions/setup-dotnet 5e931af, src/setup-dotnet.ts.
	Setups: []Setup{{Action: "actions/setup-dotnet", Input: "dotnet-version", FileInput: "global-json-file",
		DefaultFiles: []string{"global.json"}}},
	Images:       []string{"mcr.microsoft.com/dotnet/sdk"},
	VersionFiles: []string{"global.json"},
	ProjectFiles: []string{"*.csproj", "*.fsproj", "Directory.Build.props"},
	Extensions:   []string{".cs", ".fs"},

	Programs: []string{"dotnet"},
	Tests:    commands("dotnet", "test vstest"),
	Chores:   commands("dotnet", "restore tool nuget workload clean new add remove list sdk dev-certs"),
})
