name: matrixvet
description: Finds workflow matrices that will not run what you think, and images that were never published.
branding:
  icon: grid
  color: orange
inputs:
  paths:
    description: Repositories, folders of workflows or files to check, one a line. The default is the workspace.
  fail-on:
    description: The level from which a finding fails the step, error, warning or never.
    default: error
  against:
    description: A folder that holds a checkout of the base. Only new findings then fail the step.
  format:
    description: The report's format, github, text, json or sarif. Annotations and the summary are always written.
  output:
    description: A file for the report, such as matrixvet.sarif.
  fix:
    description: Apply the safe fixes to the workspace.
    default: "false"
  diff:
    description: Also print the safe fixes as a patch. The summary always shows it.
    default: "false"
  offline:
    description: Ask no registry. All else is checked.
    default: "false"
  mirror:
    description: Mirrors to ask in place of registries, as HOST=URL, one a line.
  allow-host:
    description: Registries that may have a private address, one a line.
  timeout:
    description: The time for all registry work together.
    default: 30s
  repository:
    description: The repository whose required checks are read, as OWNER/NAME.
  branch:
    description: The branch whose required checks are read.
  registry:
    description: The one host that username and password are sent to. The default is Docker Hub.
  username:
    description: A user of that registry. If it or the password is empty, the registry is asked anonymously.
  password:
    description: That user's password or token.
  command:
    description: check, or update to move kindest/node versions to their newest published patch.
    default: check
outputs:
  errors:
    description: The number of errors.
  warnings:
    description: The number of warnings.
  unverified:
    description: The number of images for which the registry gave no trustworthy answer.
runs:
  using: docker
  image: Dockerfile
  args: [action]
