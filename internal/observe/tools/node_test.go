package tools_test

import "testing"

func TestNodeAndManagers(t *testing.T) {
	node, fixed, test := setup("actions/setup-node@v5", `node-version: "$V"`), setup("actions/setup-node@v5", "node-version: 24"), "npm test"
	volta, mise, asdf := "uses: volta-cli/action@v4", "uses: jdx/mise-action@v3", "uses: asdf-vm/actions/install@v4"
	pins := files{
		"package.json": `{"engines": {"node": ">=18"}, "volta": {"node": "24.1.0"}}`, ".nvmrc": "lts/*\n",
		"mise.toml": "[tools]\nnode = { version = '23' }\n", ".tool-versions": "nodejs 22.1.0 # comment\n",
	}
	const replaced = "24 by actions/setup-node"
	tryVariants(t, job{entry: "node: [20]", files: pins}, []variant{
		{"files that nothing reads", steps(node, test), ""},
		{"second setup", steps(node, "npm ci", fixed, test), replaced},
		{"second setup that may not run", steps(node, fixed+" | if: vars.X", test), ""},
		{"all under one condition", steps(node+" | if: vars.X", fixed+" | if: vars.X", "run: npm test | if: vars.X"), replaced},
		{"second setup only publishes", steps(node, "npm ci", fixed, "npm publish"), ""},
		{"second setup from another key", job{entry: "node: [20], other: [24]", steps: []string{node, setup("actions/setup-node@v5", `node-version: "${{ matrix.other }}"`), test}}, ""},
		{"second setup without a version", steps(node, "uses: actions/setup-node@v5", test), ""},
		{"alias in a file", steps(node, setup("actions/setup-node@v5", "node-version-file: .nvmrc"), test), "perhaps lts/* by actions/setup-node"},
		{"package.json as the file", steps(node, setup("actions/setup-node@v5", "node-version-file: package.json"), "yarn test"), "24.1.0 by actions/setup-node"},
		{"only after a failure", steps(node, fixed, "run: npm test | if: failure()"), ""},
		{"empty", job{entry: `node: [""]`, steps: []string{node, test}}, "default by the runner"},
		{"empty in a container", job{entry: `node: [""]`, head: "container: node", steps: []string{node, test}}, ""},
		{"Volta", steps(node, volta, test), "24.1.0 by package.json"},
		{"Volta before the setup", steps(volta, node, test), ""},
		{"Volta's input", steps(setup("volta-cli/action@v4", `node-version: "$V"`), test), ""},
		{"volta install", steps(volta, "volta install node@$V", test), "24.1.0 by package.json"},
		{"volta pin", steps(volta, "volta pin node@$V", test), ""},
		{"volta run", steps(node, volta, "volta run --node $V npm test"), ""},
		{"mise", steps(node, mise, test), "23 by mise.toml"},
		{"mise without the tool", steps(node, mise, test).with(files{"mise.toml": "[tools]\njq = '1'"}), ""},
		{"mise installs other tools", steps(node, setup("jdx/mise-action@v3", "install_args: jq"), test), ""},
		{"mise only installs it", steps(setup("jdx/mise-action@v3", `install_args: "node@$V"`), test), "23 by mise.toml"},
		{"mise_toml", steps(setup("jdx/mise-action@v3", `mise_toml: "[tools]\nnode = '$V'"`), test), ""},
		{"tool_versions under mise.toml", steps(setup("jdx/mise-action@v3", `tool_versions: "node $V"`), test), "23 by mise.toml"},
		{"mise use", steps(mise, "mise use node@$V", test), ""},
		{"MISE_ENV", job{head: "env: {MISE_ENV: ci}", steps: []string{node, mise, test}}, ""},
		{"asdf", steps(node, asdf, test), "22.1.0 by .tool-versions"},
		{"asdf's input", steps(setup("asdf-vm/actions/install@v4", `tool_versions: "nodejs $V"`), test), ""},
		{"asdf's variable", job{head: `env: {ASDF_NODEJS_VERSION: "$V"}`, steps: []string{asdf, test}}, ""},
		{"Ruby from its file", job{entry: `ruby: ["3.2"]`, files: files{".ruby-version": "ruby-3.4.1"},
			steps: []string{setup("ruby/setup-ruby@v1", `ruby-version: "$V"`), "uses: ruby/setup-ruby@v1", "bundle exec rake"}}, "ruby-3.4.1 by ruby/setup-ruby"},
	})
}
