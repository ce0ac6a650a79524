# A job can read a file of any name, and deleting one can break it too. No pattern of
# names could keep up with that, so both hooks check the whole repository at every commit.
- id: matrixvet
  name: matrixvet
  description: Check that workflow matrices run the versions and images that they name.
  entry: matrixvet
  language: golang
  always_run: true
  pass_filenames: false
- id: matrixvet-offline
  name: matrixvet (offline)
  description: Check workflow matrices without asking any host.
  entry: matrixvet --offline
  language: golang
  always_run: true
  pass_filenames: false
