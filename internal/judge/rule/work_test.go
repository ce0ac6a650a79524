package rule_test

import (
	"strings"
	"testing"
)

func TestWhatCountsAsWork(t *testing.T) {
	const use, idle = "run: pytest --db ${{ matrix.db }}", "warning unused-axis db"
	then := func(step string) []string { return []string{use, step + "\n    - run: pytest"} }
	script := func(lines ...string) []string { return then("run: |\n        " + strings.Join(lines, "\n        ")) }
	key := func(line string) []string {
		return []string{use, "run: pytest", "  strategy:", "  " + line + "\n  strategy:"}
	}
	tryEdits(t, `
test:
  runs-on: ubuntu-24.04
  strategy:
    matrix:
      db: [sqlite, duckdb]
  steps:
    - `+use, []matrixEdit{
		{"a name", key("name: ${{ matrix.db }}"), idle},
		{"a concurrency group", key("concurrency: ci-${{ matrix.db }}"), idle},
		{"printed text", script("echo ${{ matrix.db }}"), idle},
		{"the step summary", script(`echo ${{ matrix.db }} >> "$GITHUB_STEP_SUMMARY"`), idle},
		{"a cache key", then("uses: actions/cache@v4\n      with: {path: x, key: '${{ matrix.db }}'}"), idle},
		{"an upload's name", then("uses: actions/upload-artifact@v4\n      with: {path: x, name: '${{ matrix.db }}'}"), idle},
		{"a coverage flag", then("uses: codecov/codecov-action@v5\n      with: {flags: '${{ matrix.db }}'}"), idle},
		{"an output that nothing reads", script(`echo "db=${{ matrix.db }}" >> "$GITHUB_OUTPUT"`), idle},
		{"a step that only prints", then("if: matrix.db == 'sqlite'\n      run: echo small"), "warning unused-axis duckdb"},

		{"a variable", key("env: {DB: '${{ matrix.db }}'}"), ""},
		{"an environment", key("environment: ${{ matrix.db }}"), ""},
		{"a service's variable", key("services: {db: {image: '${{ vars.IMAGE }}', env: {KIND: '${{ matrix.db }}'}}}"), ""},
		{"a later step's variable", script(`echo "DB=${{ matrix.db }}" >> "$GITHUB_ENV"`), ""},
		{"a file's content", script("echo ${{ matrix.db }} > db.txt"), ""},
		{"a file's name", script("pytest > ${{ matrix.db }}.log"), ""},
		{"a program's input", script("echo ${{ matrix.db }} | configure"), ""},
		{"a folder", script("cd ${{ matrix.db }}", "configure"), ""},
		{"a test of a file", script("test -f ${{ matrix.db }}.ini"), ""},
		{"an assertion", script("echo ${{ matrix.db }}", `[[ "$(which-db)" == ${{ matrix.db }} ]]`), ""},
		{"a branch", script("if [ ${{ matrix.db }} = sqlite ]; then configure; fi"), ""},
		{"another language", then("shell: python\n      run: print('${{ matrix.db }}')"), ""},
		{"a secret's name", then("run: login\n      env: {TOKEN: '${{ secrets[matrix.db] }}'}"), ""},
		{"an open condition", then("if: contains(github.event.head_commit.message, matrix.db)\n      run: configure"), ""},
		{"a choice of unknowns", then("run: login ${{ matrix.db == 'sqlite' && steps.a.outputs.x || steps.a.outputs.y }}"), ""},
		{"a download", then("uses: actions/download-artifact@v5\n      with: {name: '${{ matrix.db }}'}"), ""},
		{"a cache that must be there", then("uses: actions/cache/restore@v4\n      with: {path: x, key: '${{ matrix.db }}', fail-on-cache-miss: true}"), ""},
		{"the job's index", []string{"matrix.db", "strategy.job-index"}, ""},
		{"a stand-in for a check", []string{use, "run: echo skipped"}, ""},
	})
}

func TestOnlyACounterMayHaveTwins(t *testing.T) {
	const counter = "attempt: [1, 2, 3]"
	tryEdits(t, `
test:
  strategy:
    matrix:
      `+counter+`
  steps:
    - run: pytest`, []matrixEdit{
		{"numbers", []string{"attempt", "flaky"}, ""},
		{"numbered machines", []string{counter, "machine: [m-1, m-2]"}, ""},
		{"named workers", []string{counter, "worker: [red, blue]"}, ""},
		{"shards", []string{"attempt", "shard"}, "warning unused-axis shard"},
		{"a switch", []string{counter, "cgo: [0, 1]"}, "warning unused-axis cgo"},
		{"images", []string{counter, "container: ['swift:6.0', 'swift:6.1']"}, "warning unused-axis container"},
		{"a word that holds a counter's", []string{counter, "reindex: [lazy, eager]"}, "warning unused-axis reindex"},
	})
}

func TestAFixedRunnerImageOrVersionIsAnError(t *testing.T) {
	tryEdits(t, `
test:
  runs-on: ${{ matrix.os }}
  container: ${{ matrix.image }}
  strategy:
    matrix:
      os: [ubuntu-24.04, ubuntu-24.04-arm]
      helm: [3.18.0, 4.0.0]
      image: ['debian:12', 'debian:13']
      include:
        - {os: ubuntu-24.04-arm, flags: --slow}
        - {image: 'debian:12', codename: bookworm}
      exclude:
        - {os: ubuntu-24.04-arm, helm: 4.0.0, image: 'debian:12'}
  steps:
    - uses: azure/setup-helm@v4
      with:
        version: ${{ matrix.helm }}
    - run: ct install ${{ matrix.flags }} ${{ matrix.codename }}
    - if: matrix.helm == '4.0.0'
      run: ct lint`, []matrixEdit{
		{"the runner", []string{"${{ matrix.os }}", "ubuntu-24.04"}, "error unused-axis os"},
		{"the image", []string{"${{ matrix.image }}", "debian:12"}, "error unused-axis image"},
		{"the version", []string{"${{ matrix.helm }}", "3.18.0"}, "error unused-axis helm"},
		{"no version", []string{"version: ${{ matrix.helm }}", "token: x"}, "error unused-axis helm"},
		{"a step installs the other", []string{"${{ matrix.helm }}", "3.18.0", "ct lint", "get-helm v 4.0.0"}, ""},
	})
}

func TestTheAdviceNamesTheLineThatShouldUseTheValue(t *testing.T) {
	const jobs = `
test:
  strategy:
    matrix:
      driver: [pdo, native]
  steps:
    - run: phpunit -c pdo.xml`
	findings := judgeJobs(t, jobs)
	if len(findings) != 1 || findings[0].Advice != "write ${{ matrix.driver }} in place of pdo on line 8" {
		t.Errorf("got %+v", findings)
	}
}

func TestAValueEndsWithItsStep(t *testing.T) {
	const set = `echo "MODE=${{ matrix.mode }}" >> "$GITHUB_ENV"`
	const exported = "export MODE=${{ matrix.mode }}"
	tryEdits(t, `
test:
  strategy:
    matrix:
      mode: [fast, safe]
  steps:
    - run: |
        `+set+`
    - run: pytest`, []matrixEdit{
		{"an export", []string{set, exported}, "error value-ignored " + exported},
		{"an export that is printed", []string{set, exported + "\n        echo $MODE"}, "error value-ignored " + exported},
		{"an export that a program gets", []string{set, exported + "\n        configure"}, ""},
		{"an export that is passed on", []string{set, exported + "\n        echo \"MODE=$MODE\" >> $GITHUB_ENV"}, ""},
		{"a spare export", []string{set, exported, "pytest", "pytest -m ${{ matrix.mode }}"}, ""},
		{"an export that a step misses", []string{set, exported, "pytest", "pytest -m ${{ matrix.mode }} -k $MODE"}, "warning value-ignored " + exported},
		{"no export", []string{set, "MODE=${{ matrix.mode }}\n        configure"}, "error value-ignored MODE=${{ matrix.mode }}"},
		{"an assignment for one command", []string{set, "MODE=${{ matrix.mode }} configure"}, ""},
		{"an assignment that is tested", []string{set, "MODE=${{ matrix.mode }}\n        [[ -n $MODE ]] && configure"}, ""},
		{"a last cd", []string{set, "configure\n        cd ${{ matrix.mode }}"}, "error value-ignored cd ${{ matrix.mode }}"},
	})
}

func TestAVersionThatNoTestStepTakes(t *testing.T) {
	const jobs = `
test:
  strategy:
    matrix:
      php: ['8.2', '8.3', '8.4']
  steps:
    - uses: shivammathur/setup-php@v2
      with:
        php-version: ${{ matrix.php }}
    - if: matrix.php == '8.2'
      run: phpunit --coverage-text
    - if: matrix.php >= '8.3'
      run: phpunit`
	for _, e := range []matrixEdit{
		{name: "unchanged"},
		{"falls between them", []string{"['8.2'", "['8.1', '8.2'"}, "8.1"},
		{"has a step of its own", []string{"['8.2'", "['8.1', '8.2'", "  steps:", "  steps:\n    - {if: matrix.php == '8.1', run: smoke}"}, ""},
		{"is left out of the only one", []string{"phpunit --coverage-text", "composer validate"}, ""},
	} {
		got := ""
		for _, f := range judgeJobs(t, edited(t, jobs, e.changes)) {
			if f.Rule.ID == "value-ignored" {
				got += f.Span.Text()
			}
		}
		if got != e.want {
			t.Errorf("%s: got %q, want %q", e.name, got, e.want)
		}
	}
}

func TestTheLevelOfAnUndefinedKeyIsThatOfItsPlace(t *testing.T) {
	const step = "run: pytest"
	const warning, failure = "warning undefined-key matrix.zone", "error undefined-key matrix.zone"
	tryEdits(t, `
test:
  strategy:
    matrix:
      db: [sqlite, duckdb]
  steps:
    - run: prepare ${{ matrix.db }}
    - `+step, []matrixEdit{
		{"an argument", []string{step, "run: pytest --zone ${{ matrix.zone }}"}, warning},
		{"a condition", []string{step, step + "\n      if: matrix.zone == 'east'"}, warning},
		{"a version", []string{step, "uses: acme/setup@v1\n      with: {version: '${{ matrix.zone }}'}"}, failure},
		{"a chosen version", []string{step, "uses: acme/setup@v1\n      with:\n        version: ${{ matrix.db == 'sqlite' && '1' || matrix.zone }}"}, failure},
		{"every failure", []string{step, step + "\n      continue-on-error: ${{ matrix.zone != 'east' }}"}, failure},
		{"printed text", []string{step, "run: echo ${{ matrix.zone }}"}, ""},
		{"a log's name", []string{step, "run: pytest > log-${{ matrix.zone }}.txt"}, ""},
		{"a whole variable", []string{step, "run: ZONE=${{ matrix.zone }} pytest"}, ""},
		{"a whole input", []string{step, "uses: acme/setup@v1\n      with: {zone: '${{ matrix.zone }}'}"}, ""},
		{"a condition that leaves nothing out", []string{step, step + "\n      if: matrix.zone != 'east'"}, ""},
	})
}
