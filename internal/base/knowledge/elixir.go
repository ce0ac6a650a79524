package knowledge

import "strings"

// Elixir is the Elixir compiler, which runs on OTP.
var Elixir = register(Language{
	ID: "elixir", Title: "Elixir", Words: []string{"elixir"},
	SeriesLength: 2,
	Products:     []string{"elixir"},

	// Source: erlef/setup-beam 8736e924, src/setup-beam.js.
	Setups:       []Setup{{Action: "erlef/setup-beam", Input: "elixir-version", FileInput: "version-file"}},
	Images:       []string{"elixir", "hexpm/elixir"},
	ProjectFiles: []string{"mix.exs"},
	Extensions:   []string{".ex", ".exs"},
	Manifests: []Manifest{
		{File: "mix.exs", Pattern: `\belixir(?::|_requirement|_version)\s*"([^"]+)"`, Notation: MixRequirement},
	},

	Programs: strings.Fields("mix elixir"),
	Tests:    commands("mix", "test test.all coveralls coveralls.github coveralls.json coveralls.html"),
	Chores:   commands("mix", "deps.get deps.unlock deps.update deps.clean local.hex local.rebar archive.install clean"),
	RunsOn:   "otp",

	Switchers: []string{"kiex"},
})

// OTP is Erlang/OTP.
var OTP = register(Language{
	ID: "otp", Title: "Erlang/OTP", Words: []string{"otp", "erlang"},
	SeriesLength: 1,
	Prefixes:     []string{"OTP"},
	Products:     []string{"erlang"},

	Setups:       []Setup{{Action: "erlef/setup-beam", Input: "otp-version", FileInput: "version-file"}},
	Images:       []string{"erlang", "hexpm/erlang"},
	ProjectFiles: []string{"rebar.config"},
	Extensions:   []string{".erl"},

	Programs: strings.Fields("erl rebar3 escript"),
	Tests:    commands("rebar3", "eunit ct proper"),
	Chores:   commands("rebar3", "get-deps update upgrade version clean"),

	Plugins:   []string{"erlang"},
	Switchers: []string{"kerl"},
})
