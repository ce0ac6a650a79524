package rule

const requiredSourcesDoc = "" +
	"**Where the required names come from.** The Action asks GitHub about the rulesets and the protection of the " +
	"pull request's base branch. On the command line, give `--repository OWNER/NAME`, and `--branch` for another " +
	"branch than the default. If you check several repositories at once, that names the first. A private " +
	"repository needs a token that may read its contents, in `GH_TOKEN` or `GITHUB_TOKEN`. If GitHub refuses, " +
	"one notice says how to allow the request.\n\n" +
	"The files `.asf.yaml`, which Apache projects use, and `.github/settings.yml`, which the Settings app uses, " +
	"are read too, even with `--offline`. Only one of their branches counts, because the others have workflows " +
	"of their own. That is the one that you name, or else the default branch. If nothing says which that is, it " +
	"is the first of `main`, `master`, `trunk`, `develop` and `dev` that the file lists.\n\n"

const checkNamesDoc = "" +
	"**How GitHub names a check.** `matrixvet jobs --against main` lists the names that your change adds and " +
	"removes.\n\n" +
	"| the job | its checks |\n" +
	"| --- | --- |\n" +
	"| has no matrix | its `name`, or else its id: `test` |\n" +
	"| has a matrix | the same, with the values from the matrix's lists: `test (ubuntu-latest, 22)` |\n" +
	"| gets more keys from an `include` entry that matches it | the name does not change |\n" +
	"| is made by an `include` entry | all of the entry's values are in the name, so a new key changes it |\n" +
	"| has a mapping or a list as a value | each value inside it is in the name; empty values are left out |\n" +
	"| has a `name` with an expression | that name alone: `Node 22` |\n" +
	"| has a name of more than 100 characters | the first 97 and `...` |\n" +
	"| calls a reusable workflow | one for each job of that workflow: `ci (22) / lint` |\n" +
	"| has a matrix or calls a workflow, and is skipped | one check, with the name as it is written: `test`, or " +
	"`Node ${{ matrix.node }}` |\n\n" +
	"This was read from GitHub's sources and not tried on GitHub. They do not settle how a `name` with an " +
	"expression is spelt if it is long, or if it does not read the matrix, so each possible spelling is accepted.\n\n"

const missedChecksDoc = "" +
	"**What is reported.** All of the repository's workflows are consulted, even if you check only one, and case " +
	"is ignored. A required name is reported in these cases:\n\n" +
	"- No job has it, but a job's name differs only in its values, or by a move into or out of a reusable workflow.\n" +
	"- Only a workflow that never runs for a pull request has it. One that runs on pushes to any branch counts " +
	"as running for one.\n" +
	"- Its job is skipped for every pull request, and so has another name. A job is also skipped with any job on " +
	"its chain of `needs`.\n" +
	"- Its job is skipped when certain files are unchanged, as decided by `dorny/paths-filter` or " +
	"`tj-actions/changed-files`.\n\n" +
	"Other apps report checks too, such as `codecov/patch`. So a name is left alone if it resembles no job's, if " +
	"the requirement names another app, or if a step may create such a check, as test reporters do. It is also " +
	"left alone if it may belong to a job whose name is not known before the run, or if one of the workflows " +
	"cannot be parsed."
