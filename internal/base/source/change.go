package source

// Change is a file's new content.
type Change struct {
	// File is as it was read.
	File  *File
	Saved string
	// Edits are those that lead to Saved, in the order of the file for each round of fixes.
	Edits []Edit
}

// Parses reports whether the new content is still YAML, if the file is.
func (c Change) Parses() bool {
	if !IsYAMLName(c.File.Path) {
		return true
	}
	if _, err := Parse(NewFile(c.File.Path, c.File.Name, c.Saved)); err == nil {
		return true
	}
	// A template, or a config of several documents, never parsed.
	_, err := Parse(c.File)
	return err != nil && !err.MissingComma
}
