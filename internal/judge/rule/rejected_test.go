package rule_test

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask"
)

const acceptedWorkflow = `on: push
jobs:
  test:
    strategy:
      matrix:
        db: [sqlite, postgres]
    steps:
      - run: ./test ${{ matrix.db }}
      - if: matrix.db == 'postgres'
        uses: actions/upload-artifact@v4
        with: {name: "logs-${{ matrix.db }}"}
`

// tryRejections is tryRule for findings of any level, each given by the text that it points at.
func tryRejections(t *testing.T, id string, edits []matrixEdit) {
	for _, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			var got []string
			for _, f := range judgeArchive(t, id, edited(t, acceptedWorkflow, e.changes), ask.Answers{}) {
				got = append(got, f.Span.Text())
			}
			if strings.Join(got, "\n") != e.want {
				t.Errorf("got %q, want %q", got, e.want)
			}
		})
	}
}

func TestWhatGitHubCannotRead(t *testing.T) {
	tryRejections(t, "syntax", []matrixEdit{
		{"unchanged", nil, ""},
		{"one equals sign", []string{"==", "="}, "matrix.db = 'postgres'"},
		{"double quotes", []string{"'postgres'", `"postgres"`}, `matrix.db == "postgres"`},
		{"one brace", []string{"./test ${{ matrix.db }}", "./test ${{ matrix.db }"}, "${{ matrix.db }"},
		{"inside the matrix", []string{"[sqlite, postgres]", "${{ fromJSON(vars.DB }}"}, "${{ fromJSON(vars.DB }}"},
		{"another expression", []string{"./test", "./test ${{ github.sha = 1 }}"}, ""},
		{"a script that says matrix", []string{"./test", "matrix = 1;"}, ""},
		{"jobs is misspelt", []string{"jobs:", "job:"}, "job"},
		{"no jobs", []string{acceptedWorkflow, "on: push\njobs: {}"}, "jobs"},
		{"a text", []string{acceptedWorkflow, "Please sign in"}, "Please sign in"},
		{"only a comment", []string{acceptedWorkflow, "# switched off"}, "# switched off"},
	})
}

func TestWhatGitHubRejectsAboutAMatrix(t *testing.T) {
	const steps = "    steps:"
	tryRejections(t, "matrix-invalid", []matrixEdit{
		{"unchanged", nil, ""},
		{"exclude beside matrix", []string{steps, "      exclude: [{db: sqlite}]\n" + steps}, "exclude"},
		{"include beside strategy", []string{steps, "    include: [{db: mysql}]\n" + steps}, "include"},
		{"an axis beside matrix", []string{"      matrix:\n  ", ""}, "db"},
		{"no strategy", []string{"    strategy:\n  ", ""}, "matrix"},
		{"the keys of a strategy", []string{steps, "      fail-fast: false\n      max-parallel: 2\n" + steps}, ""},
		{"env in a matrix", []string{"sqlite,", "'${{ env.DB }}',"}, "env.DB"},
		{"one axis reads another", []string{steps, "        x: ['${{ matrix.db }}']\n" + steps}, "matrix.db"},
		{"a hash in a matrix", []string{"sqlite,", `"${{ hashFiles('a') }}",`}, "hashFiles('a')"},
		{"vars in a matrix", []string{"sqlite,", "'${{ vars.DB }}',"}, ""},
		{"in the job's if", []string{steps, "    if: matrix.db != 'x'\n" + steps}, "matrix.db"},
		{"in the workflow's env", []string{"jobs:", "env: {DB: '${{ matrix.db }}'}\njobs:"}, "matrix.db"},
		{"in the workflow's group", []string{"jobs:", "concurrency: ci-${{ matrix.db }}\njobs:"}, "matrix.db"},
		{"an output named matrix", []string{steps, "    if: needs.a.outputs.matrix != ''\n" + steps}, ""},
		{"in uses", []string{"@v4", "@${{ matrix.db }}"}, "matrix.db"},
		{"in the default shell of a job", []string{steps, "    defaults: {run: {shell: '${{ matrix.db }}'}}\n" + steps}, ""},
		{"text for a boolean", []string{steps, "        soft: ['true']\n    continue-on-error: ${{ matrix.soft }}\n" + steps}, "${{ matrix.soft }}"},
		{"a boolean", []string{steps, "        soft: [true]\n    continue-on-error: ${{ matrix.soft }}\n" + steps}, ""},
	})
}

func TestARefusedArtifactName(t *testing.T) {
	const name = "logs-${{ matrix.db }}"
	tryRejections(t, "artifact-name", []matrixEdit{
		{"unchanged", nil, ""},
		{"a slash from the matrix", []string{"postgres", "linux/amd64", "postgres", "linux/amd64"}, name},
		{"in a job that does not upload", []string{"sqlite", "linux/amd64"}, ""},
		{"no archive", []string{"postgres", "linux/amd64", "postgres", "linux/amd64", "{name:", "{archive: false, name:"}, ""},
	})
}

func TestAnEmptyContinueOnError(t *testing.T) {
	const steps, read = "    steps:", "${{ matrix.soft }}"
	with := func(matrix, written string) []string {
		return []string{steps, "        " + matrix + "\n    continue-on-error: " + written + "\n" + steps}
	}
	tryRejections(t, "unset-key", []matrixEdit{
		{"set in one job", with("include: [{db: sqlite, soft: true}]", read), read},
		{"set in none", with("", read), read},
		{"set in all", with("soft: [false]", read), ""},
		{"with a fallback", with("", "${{ matrix.soft || false }}"), ""},
		{"a slip, which has a finding of its own", with("sofft: [false]", read), ""},
	})
}
