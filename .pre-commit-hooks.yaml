# A script, a Makefile or a version file can change what a workflow runs, so both
# hooks check the whole repository whenever such a file changes.
- id: matrixvet
  name: matrixvet
  description: Check that workflow matrices run the versions and images that they name.
  entry: matrixvet
  language: golang
  files: (^\.github/|(^|/)(GNUm|M|m)akefile$|\.(mk|sh|bash)$|(^|/)action\.ya?ml$|kind.*\.ya?ml$|(^|/)(go\.(mod|work)|rust-toolchain(\.toml)?|\.nvmrc|\.[a-z]+-versions?|\.asf\.yaml)$)
  pass_filenames: false
- id: matrixvet-offline
  name: matrixvet (offline)
  description: Check workflow matrices without asking any host.
  entry: matrixvet --offline
  language: golang
  files: (^\.github/|(^|/)(GNUm|M|m)akefile$|\.(mk|sh|bash)$|(^|/)action\.ya?ml$|kind.*\.ya?ml$|(^|/)(go\.(mod|work)|rust-toolchain(\.toml)?|\.nvmrc|\.[a-z]+-versions?|\.asf\.yaml)$)
  pass_filenames: false
