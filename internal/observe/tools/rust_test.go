package tools_test

import "testing"

func TestRust(t *testing.T) {
	dtolnay, test := setup("dtolnay/rust-toolchain@master", `toolchain: "$V"`), "cargo test"
	channel := func(name string) files {
		return files{"rust-toolchain.toml": "[toolchain]\nchannel = '" + name + "'\n"}
	}
	const byFile = "1.90.0 by rust-toolchain.toml"
	tryVariants(t, job{entry: "rust: [1.82.0]", steps: []string{dtolnay, test}, files: channel("1.90.0")}, []variant{
		{"file", job{}, byFile},
		{"no file", job{files: files{}}, ""},
		{"file without a channel", job{files: files{"rust-toolchain.toml": "[toolchain]\ncomponents = ['clippy']\n"}}, ""},
		{"old file wins", job{files: files{"rust-toolchain": "beta\n", "rust-toolchain.toml": "[toolchain]\nchannel = '1.82.0'\n"}}, "beta by rust-toolchain"},
		{"dated nightly", job{entry: "rust: [nightly]", files: channel("nightly-2025-06-01")}, ""},
		{"host in the name", job{entry: "rust: [stable-x86_64-pc-windows-gnu]", files: channel("stable")}, ""},
		{"number that YAML shortens", job{entry: "rust: [1.80]", files: channel("1.80.1")}, ""},
		{"counted back", job{entry: "rust: [stable minus 2 releases]"}, "perhaps " + byFile},
		{"variable", job{head: `env: {RUSTUP_TOOLCHAIN: "$V"}`}, ""},
		{"fixed variable", job{head: "env: {RUSTUP_TOOLCHAIN: stable}"}, "stable by RUSTUP_TOOLCHAIN"},
		{"fixed plus", steps(dtolnay, "cargo +nightly test"), "nightly by cargo +"},
		{"plus from the action's output", steps(dtolnay+" | id: t", "cargo +${{ steps.t.outputs.name }} test"), ""},
		{"rustup run", steps(dtolnay, "cargo build", "rustup run $V cargo test"), ""},
		{"override in the same step", steps("rustup override set $V && cargo test"), ""},
		{"override that may not happen", steps(dtolnay, "run: rustup override set $V | if: vars.X", test), ""},
		{"nearer file", steps("rustup override set $V", "cd sub && cargo test").with(files{"sub/rust-toolchain": "beta"}), "beta by sub/rust-toolchain"},
		{"rustup default", steps("rustup update $V && rustup default $V", test), byFile},
		{"installed only", job{entry: "rust: [nightly]", steps: []string{"rustup toolchain install $V --profile minimal", test}, files: files{}}, "default by the runner"},
		{"later default", steps(dtolnay, "uses: dtolnay/rust-toolchain@nightly", test).with(files{}), "nightly by dtolnay/rust-toolchain"},
		{"numbered branch", steps(setup("dtolnay/rust-toolchain@1.70", `toolchain: "$V"`), test).with(files{}), "1.70 by dtolnay/rust-toolchain"},
		{"actions-rs override", steps(setup("actions-rs/toolchain@v1", `toolchain: "$V", override: true`), test), ""},
		{"actions-rs default", steps(setup("actions-rs/toolchain@v1", `toolchain: "$V", default: true`), setup("actions-rs/cargo@v1", "command: test")), byFile},
		{"actions-rs cargo names it", steps(setup("actions-rs/toolchain@v1", `toolchain: "$V"`), setup("actions-rs/cargo@v1", `command: test, toolchain: "$V"`)), ""},
		{"actions-rust-lang", steps(setup("actions-rust-lang/setup-rust-toolchain@v1", `toolchain: "$V"`), test), ""},
		{"an action that cannot be read", steps(dtolnay, "uses: acme/setup-rust@v1", test), ""},
		{"a subcommand gets the value", steps(dtolnay, "cargo xtask ci $V"), ""},
		{"cargo hack picks versions", steps(dtolnay, "cargo hack check --rust-version"), ""},
		{"file found and removed", steps(dtolnay, "find . -name 'rust-toolchain*' | xargs rm", test), ""},
	})
}
