package rule

// These two are about `# matrixvet:` comments. Package silence reports them, since
// only it knows what each comment did.

// BadComment is the rule for a comment that cannot be understood.
var BadComment = &Rule{
	ID: "bad-comment", Severity: Warning,
	Summary: "a `# matrixvet:` comment that matrixvet does not understand",
	Doc:     "A misspelt comment does nothing, and you would not notice. So matrixvet reports every comment that starts with `matrixvet:` and is not one of its two forms. [Configuration](configuration.md) describes those forms.",
	Wrong: `
test:
  # matrixvet: imag postgres:17.6
  steps: [{run: start-database}]`,
	Right: `
test:
  # matrixvet: image postgres:17.6
  steps: [{run: start-database}]`,
}

// UnusedIgnore is the rule for an ignore comment or pattern that silences nothing.
var UnusedIgnore = &Rule{
	ID: "unused-ignore", Severity: Notice,
	Summary: "an ignore comment or pattern that silences nothing",
	Doc: "The fault has been mended or has moved, and the comment would now hide the next one. A pattern in the config file that matches no file or image is reported too, because it is often a typo.\n\n" +
		"Some rules need the network. A comment for a rule about images or tool versions is reported only if all of them could be checked. One for `required-check` or `gate-open` is never reported, because those findings depend on the branch.",
	Wrong: `
test:
  runs-on: ubuntu-24.04 # matrixvet: ignore runner-label`,
	Right: `
test:
  runs-on: ubuntu-24.04`,
}
