package knowledge

import "strings"

// Ruby is CRuby.
var Ruby = register(Language{
	ID: "ruby", Title: "Ruby", Words: []string{"ruby"},
	SeriesLength:    2,
	Prefixes:        []string{"ruby"},
	Implementations: []string{"jruby", "truffleruby"},
	Aliases:         strings.Fields("head debug ruby-head ruby-debug mingw mswin ucrt"),
	Products:        []string{"ruby"},

	// Source: ruby/setup-ruby 1.315.0, index.js.
	Setups: []Setup{{Action: "ruby/setup-ruby", Input: "ruby-version",
		DefaultFiles: []string{".ruby-version", ".tool-versions", "mise.toml"},
		FolderInput:  "working-directory", Required: true}},
	Images:       []string{"ruby"},
	VersionFiles: []string{".ruby-version"},
	ProjectFiles: []string{"Gemfile", "*.gemspec"},
	Extensions:   []string{".rb"},
	Manifests:    []Manifest{{File: "*.gemspec", Pattern: `\.required_ruby_version\s*=\s*([^#\n]+)`, Notation: GemRequirement}},

	Programs:       strings.Fields("ruby bundle rake rspec gem"),
	Tests:          []string{"rspec", "rake test", "rake spec", "rails test"},
	TestsByDefault: []string{"rake"},
	Chores:         append(commands("bundle", "install update config lock list check env cache clean"), "gem"),

	Switchers:   strings.Fields("rbenv rvm chruby"),
	InstalledIn: `(?i)ruby|rbenv`,
})
