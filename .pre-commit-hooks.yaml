# A script or Makefile can change what a workflow pulls, so both hooks check the
# whole repository whenever such a file changes.
- id: matrixvet
  name: matrixvet
  description: Check workflow matrices and the images that they name.
  entry: matrixvet
  language: golang
  files: (^\.github/|(^|/)(GNUm|M|m)akefile$|\.(mk|sh|bash)$|(^|/)action\.ya?ml$|kind.*\.ya?ml$)
  pass_filenames: false
- id: matrixvet-offline
  name: matrixvet (offline)
  description: Check workflow matrices without asking any registry.
  entry: matrixvet --offline
  language: golang
  files: (^\.github/|(^|/)(GNUm|M|m)akefile$|\.(mk|sh|bash)$|(^|/)action\.ya?ml$|kind.*\.ya?ml$)
  pass_filenames: false
