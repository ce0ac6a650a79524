package knowledge

import "strings"

// Rust is the Rust toolchain.
var Rust = register(Language{
	ID: "rust", Title: "Rust", Words: []string{"rust", "rustc", "rustup", "toolchain", "msrv"},
	SeriesLength: 2,
	Normalize:    onlyVersionOne,
	Products:     []string{"rust"},

	Setups: []Setup{
		{Action: "dtolnay/rust-toolchain", Input: "toolchain"},
		{Action: "actions-rs/toolchain", Input: "toolchain"},
		{Action: "actions-rust-lang/setup-rust-toolchain", Input: "toolchain"},
	},
	Images: []string{"rust"},
	// rustup prefers them in this order.
	VersionFiles: []string{"rust-toolchain", "rust-toolchain.toml"},
	ProjectFiles: []string{"Cargo.toml"},
	Extensions:   []string{".rs"},
	Manifests: []Manifest{
		{File: "Cargo.toml", Key: "package.rust-version", Notation: Lowest},
		{File: "Cargo.toml", Key: "workspace.package.rust-version", Notation: Lowest},
	},

	Programs: strings.Fields("cargo rustc"),
	// That a crate compiles is much of what a toolchain is tested for.
	Tests: commands("cargo", "test t build b check c nextest llvm-cov tarpaulin miri"),
	Chores: commands("cargo", `install binstall fetch update generate-lockfile metadata tree clean version login add
		remove vendor sweep cache`),

	Switchers:   []string{"rustup-init"},
	ChosenBy:    `(?i)rustup|toolchain|cargo\W{1,4}\+`,
	InstalledIn: `\.rustup/toolchains/`,
})
