package knowledge

// Manifest is a place where a project says which versions of a language it supports.
type Manifest struct {
	// File is a name or a glob.
	File string
	// Key is the path of a string in a TOML or JSON file, with dots between its parts.
	Key string
	// Pattern is for any other file. It is a regular expression whose one group is the promise.
	Pattern  string
	Notation Notation
}

// Notation is how a manifest writes a set of versions.
type Notation uint8

// The notations.
const (
	// PEP440 is that of Python's packages, as in ">=3.9, <4".
	PEP440 Notation = iota
	// NPMRange is that of node-semver, as in "^20.1 || >=22".
	NPMRange
	// PoetryRange is either of those two, with commas.
	PoetryRange
	// ComposerRange is as in "^7.4|~8.1", where ~8.1 admits 8.2.
	ComposerRange
	// GemRequirement is Ruby code in which each string is one bound.
	GemRequirement
	// MixRequirement is as in "~> 1.14 or ~> 2.0".
	MixRequirement
	// Lowest is one version, and admits all later ones.
	Lowest
	// OneSeries names a series. It counts only where the project's ranges admit that series too.
	OneSeries
)
