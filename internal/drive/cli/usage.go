package cli

const usage = `matrixvet tells you when a workflow matrix will not run what you think it runs.

Usage:
  matrixvet [flags] [PATH...]          check the workflows
  matrixvet jobs [flags] [PATH...]     print each matrix's jobs and images; no network
  matrixvet images [flags] REF...      check plain image references; - reads one a line
  matrixvet update [flags] [PATH...]   move kindest/node versions to their newest patch
  matrixvet rules [ID]                 list the rules, or print one rule's page

PATH is a repository, a folder of workflows, a file, or - for standard input.
The default is the repository that holds the working directory.

Flags:
%s
Examples:
  matrixvet                            check this repository
  matrixvet --offline                  the same, without asking any registry
  matrixvet --diff                     show what --fix would change
  matrixvet --against origin/main      fail only on what this branch adds
  matrixvet jobs --explain             show how each value becomes an image
  matrixvet images kindest/node:v1.33.13 postgres:17
  matrixvet --mirror docker.io=https://mirror.example

Exit code: 0 for nothing at or above --fail-on, 1 for findings, 2 if the job could not be done.
`
