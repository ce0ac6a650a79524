package knowledge

import (
	"slices"
	"strings"
)

const nodeChores = `ci i install add remove uninstall update config set get cache ls list view info why audit link prune
	dedupe store version whoami`

// Node is Node.js.
var Node = register(Language{
	ID: "node", Title: "Node.js", Words: []string{"node", "nodejs"},
	SeriesLength: 1,
	Products:     []string{"nodejs"},

	Setups: []Setup{
		{Action: "actions/setup-node", Input: "node-version", FileInput: "node-version-file"},
		{Action: "volta-cli/action", Input: "node-version", Lookalikes: []string{"npm-version"}},
	},
	Images:       []string{"node"},
	VersionFiles: []string{".nvmrc", ".node-version"},
	ProjectFiles: []string{"package.json"},
	// Source: actions/setup-node 7.0.0, src/util.ts. devEngines.runtime is no plain text, and so is not known.
	VersionKeys: map[string][]string{"package.json": {"volta.node", "devEngines.runtime", "engines.node"}},
	Extensions:  []string{".js", ".cjs", ".mjs", ".ts"},
	Manifests:   []Manifest{{File: "package.json", Key: "engines.node", Notation: NPMRange}},

	Programs: strings.Fields("node npm npx yarn pnpm jest mocha vitest ava tap karma jasmine"),
	Tests: slices.Concat(strings.Fields("jest mocha vitest ava tap karma jasmine"),
		commands("npm", "test t"), commands("pnpm", "test t"), commands("yarn", "test")),
	Chores: slices.Concat(commands("npm", nodeChores), commands("pnpm", nodeChores), commands("yarn", nodeChores)),

	Plugins:     []string{"node", "nodejs"},
	Switchers:   strings.Fields("nvm fnm n nvs"),
	ChosenBy:    `(?i)\b(nvm|volta)\b`,
	InstalledIn: `(?i)node([^_]|$)|nvm|volta`,
})
