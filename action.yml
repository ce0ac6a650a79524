name: matrixvet
description: Tells you in the pull request when a workflow matrix will not run what you think it runs.
branding:
  icon: grid
  color: orange
inputs:
  paths:
    description: What to check, one a line. Each is a repository, a folder of workflows or a file. The default is the workspace.
  fail-on:
    description: >-
      The lowest level of finding that fails the step. It is error, warning or never.
      If you leave it out, the config file decides, and without that it is error.
  against:
    description: >-
      What to compare with. By default the summary says what a pull request changes, and any finding can fail the step.
      With base, only the findings that the pull request adds can fail it. With none, nothing is compared.
      A folder that holds another checkout works like base.
  token:
    description: >-
      The token that reads the base of a pull request, the checks that a branch requires, and other repositories' actions.
      It needs the permission "contents: read", and is sent to GitHub alone.
    default: ${{ github.token }}
  format:
    description: The format of the report. It is github, text, json or sarif. Annotations and the summary are written in every case.
  output:
    description: A file to write the report to, such as matrixvet.sarif.
  fix:
    description: If true, the fixes that have only one right answer are applied to the workspace.
    default: "false"
  diff:
    description: If true, those fixes are printed to the log as a patch. The summary shows the patch in every case.
    default: "false"
  config:
    description: A config file to read in place of .github/matrixvet.yaml.
  offline:
    description: If true, nothing is asked of any host, and only what the files alone can show is checked.
    default: "false"
  mirror:
    description: Addresses to ask in place of the usual hosts, one a line, each as HOST=URL.
  allow-host:
    description: Registries that may have a private address, one a line.
  timeout:
    description: The time allowed for all network requests together.
    default: 30s
  repository:
    description: The repository whose required checks are read, as OWNER/NAME. The default is the one that the workflow runs in.
  branch:
    description: >-
      The branch whose required checks are read. The default is the branch that a pull request will be merged into,
      or else the branch that the workflow runs on.
  registry:
    description: The one registry that username and password are sent to. The default is Docker Hub.
  username:
    description: A user of that registry. If this or the password is empty, the registry is asked without a login.
  password:
    description: That user's password or access token.
  command:
    description: >-
      What to do. It is check or update. With none of add, drop, series and runners, update moves each
      kindest/node version to its newest published patch.
    default: check
  add:
    description: With update, versions to add to the lists, one a line, such as python@3.14.
  drop:
    description: With update, versions to take out of the lists, one a line.
  series:
    description: With update, if true, new series are added, and ended ones that no manifest promises are dropped.
    default: "false"
  runners:
    description: With update, if true, retired runner labels move to their successors.
    default: "false"
outputs:
  errors:
    description: The number of errors.
  warnings:
    description: The number of warnings.
  unverified:
    description: The number of images and tool versions that could not be checked, because their host gave no trustworthy answer.
  no-longer-tested:
    description: The number of versions and other values that the change stops testing. It is 0 if nothing was compared.
  changed:
    description: After update, true if there was something to edit, and else false.
runs:
  using: docker
  image: Dockerfile
  args: [action]
