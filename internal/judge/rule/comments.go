package rule

// These two are about `# matrixvet:` comments. Package silence reports them, since
// only it knows what each comment did.

// BadComment is the rule for a comment that cannot be understood.
var BadComment = &Rule{
	ID: "bad-comment", Severity: Error,
	Summary: "a `# matrixvet:` comment with an unknown word, rule or key",
	Doc:     "A comment that is misspelt would otherwise do nothing, in silence. [Configuration](configuration.md) describes the comments.",
	Wrong: `
test:
  # matrixvet: imag postgres:17.6
  steps: [{run: start-database}]`,
	Right: `
test:
  # matrixvet: image postgres:17.6
  steps: [{run: start-database}]`,
}

// UnusedIgnore is the rule for an ignore comment that silences nothing.
var UnusedIgnore = &Rule{
	ID: "unused-ignore", Severity: Notice,
	Summary: "an ignore comment that silences nothing",
	Doc:     "The fault was mended or has moved, and the comment would hide the next one. A comment for a rule that needs a registry is not reported unless every image was answered for.",
	Wrong: `
test:
  runs-on: ubuntu-24.04 # matrixvet: ignore runner-label`,
	Right: `
test:
  runs-on: ubuntu-24.04`,
}
