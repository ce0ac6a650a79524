version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nolintlint, unconvert]
  settings:
    errcheck:
      # Reports go to a buffered writer, whose error is checked once, at the flush.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    misspell:
      ignore-rules: [lastest, engineerd]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
