package rule_test

import "testing"

func TestConditionsThatGiveEveryJobOneAnswer(t *testing.T) {
	const test = "matrix.distro == 'rocky9'"
	condition := func(written string) []string { return []string{test, written} }
	tryEdits(t, `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-24.04, windows-2025]
      distro: [rocky9, debian12, mssql]
      db: ['15.x', '16.x']
  steps:
    - run: ./test ${{ matrix.distro }} ${{ matrix.db }} ${{ matrix.db == '15.x' && '--old' || '' }}
    - if: `+test+`
      run: ./extra`, []matrixEdit{
		{"outside the braces", condition("${{ matrix.distro }} == 'rocky9'"),
			"warning constant-condition ${{ matrix.distro }} == 'rocky9' -> ${{ matrix.distro == 'rocky9' }}"},
		{"two pairs of braces", condition("${{ matrix.db == '15.x' }} && ${{ !cancelled() }}"),
			"warning constant-condition ${{ matrix.db == '15.x' }} && ${{ !cancelled() }} -> ${{ (matrix.db == '15.x') && !cancelled() }}"},
		{"outside the braces, and true anyway", condition("${{ matrix.distro }} != 'none'"), ""},
		{"a bare text", condition(test + " || 'mssql'"), "warning constant-condition matrix.distro == 'rocky9' || 'mssql'"},
		{"a default", condition("(matrix.distro || 'mssql') == 'rocky9'"), ""},
		{"neither nor", condition("matrix.db != '15.x' || matrix.db != '16.x'"), "warning constant-condition matrix.db != '15.x' || matrix.db != '16.x'"},
		{"two keys", condition("matrix.db != '15.x' || matrix.distro != 'mssql'"), ""},
		{"an empty arm", []string{"'--old' || ''", "'' || '--new'"}, "warning constant-condition matrix.db == '15.x' && ''"},
		{"two empty arms", []string{"'--old' || ''", "'' || ''"}, ""},
		{"a renamed runner", condition("matrix.os != 'windows-latest'"), "warning constant-condition windows-latest -> windows-2025"},
		{"an old runner that is gone", condition("matrix.os != 'windows-2019'"), ""},
		{"both runners", condition("matrix.os != 'windows-latest' && matrix.os != 'windows-2025'"), ""},
		{"another spelling", condition("matrix.db != '15'"), "warning constant-condition 15 -> 15.x"},
		{"a version that is gone", condition("matrix.db != '14.x'"), ""},
		{"a slip in an alternative", condition(test + " || matrix.distro == 'debain12'"), "warning dead-condition debain12 -> debian12"},
		{"two values that are gone", condition("matrix.distro == 'arch' && matrix.db == '14.x'"),
			"warning dead-condition matrix.distro == 'arch'\nwarning dead-condition matrix.db == '14.x'"},
		{"another real thing", condition(test + " || matrix.distro == 'mysql'"), ""},
	})
}

func TestALostCommaBetweenWords(t *testing.T) {
	list := func(written string) []string { return []string{"Release, Debug", written} }
	tryEdits(t, `
test:
  strategy:
    matrix:
      kind: [Release, Debug]
  steps:
    - run: ./build "${{ matrix.kind }}"`, []matrixEdit{
		{"two words", list("Release Debug"), "warning merged-entry Release Debug -> Release, Debug"},
		{"two numbers", list("0 1"), "warning merged-entry 0 1 -> 0, 1"},
		{"beside another", list("stable nightly, 1.88"), "warning merged-entry stable nightly -> stable, nightly"},
		{"in quotes", list("'Release Debug', Other"), ""},
		{"the list's style", list("Linux GCC, Linux Clang"), ""},
		{"a combination", list("tls, tls metrics"), ""},
		{"a generator", list("Ninja, Unix Makefiles"), ""},
		{"a numbered name", list("iPhone 17, iPad"), ""},
		{"an option", list("--all, --skip slow"), ""},
		{"a command", append(list("npm test, true"), `./build "${{ matrix.kind }}"`, "${{ matrix.kind }}"), ""},
	})
}

func TestWhatAScriptMakesOfAValue(t *testing.T) {
	const install = "npm install lib@${{ matrix.lib }}"
	script := func(written string) []string { return []string{install, written, "'5.0'", "5.0"} }
	const quoted = "error lossy-number 5.0 -> '5.0'"
	tryEdits(t, `
test:
  strategy:
    matrix:
      lib: ['5.0', '5.1']
      variant: [DEFAULT, NO_THREADS]
  steps:
    - run: `+install+`
    - run: if [ "${{ matrix.variant }}" = NO_THREADS ]; then ./test --single; else ./test; fi`, []matrixEdit{
		{"an npm range", script(install), quoted},
		{"a wildcard", script(`pip install "lib==${{ matrix.lib }}.*"`), quoted},
		{"a shell test", script(`if [ ${{ matrix.lib }} = 5.0 ]; then ./old; fi`), quoted},
		{"a caret range", script("npm install lib@^${{ matrix.lib }}"), ""},
		{"an exact pin", script("pip install lib==${{ matrix.lib }}"), ""},
		{"a branch that misspells a value", []string{"= NO_THREADS", "= NO_THREAD"}, "warning dead-condition NO_THREADS"},
		{"braces with no dollar", []string{"./test;", "./test {{ matrix.lib }};"}, "warning unexpanded-reference {{ matrix.lib }} -> ${{ matrix.lib }}"},
		{"a space after the dollar", []string{"./test;", "./test $ {{ matrix.lib }};"}, "warning unexpanded-reference $ {{ matrix.lib }} -> ${{ matrix.lib }}"},
		{"another template's key", []string{"./test;", "./test {{ matrix.rows }};"}, ""},
	})
}

func TestALostZeroWithoutAMatrix(t *testing.T) {
	tryEdits(t, `
test:
  env: {WANTED: '3.10'}
  steps:
    - uses: actions/setup-python@v6
      with: {python-version: '${{ env.WANTED }}'}
    - run: pytest`, []matrixEdit{
		{"in a variable", []string{"'3.10'", "3.10"}, "error lossy-number 3.10 -> '3.10'"},
		{"in the input", []string{"'${{ env.WANTED }}'", "3.10"}, "error lossy-number 3.10 -> '3.10'"},
		{"an action that puts it back", []string{"actions/setup-python@v6", "dtolnay/rust-toolchain@v1", "python-version: '${{ env.WANTED }}'", "toolchain: 1.80"}, ""},
	})
}

func TestAStepThatIsLeftOfADroppedValue(t *testing.T) {
	const dead = "warning dead-condition matrix.api == '3.9'"
	tryEdits(t, `
test:
  strategy:
    matrix:
      api: ['3.10', '3.12']
  steps:
    - if: matrix.api == '3.9'
      run: sudo python -m pip install 'setuptools<80'
    - run: pytest --api ${{ matrix.api }}`, []matrixEdit{
		{"it lints", []string{"sudo python -m pip install", "flake8"}, dead},
		{"it installs and then lints", []string{"<80'", "<80' && flake8"}, dead},
		{"the value may have been renamed", []string{"'3.9'", "'3.11'"}, "warning dead-condition matrix.api == '3.11'"},
	})
}

func TestAPieceOfAVersion(t *testing.T) {
	tryEdits(t, `
test:
  strategy:
    matrix:
      python: [3.9, '3.10', 3.11]
  steps:
    - run: ./test ${{ matrix.python }}`, []matrixEdit{
		{"a comma for a dot", []string{"'3.10'", "3,10"}, "warning stray-punctuation 3,10 -> '3.10'"},
		{"what an edit left", []string{"'3.10'", "8"}, "warning stray-punctuation 8"},
		{"a bare major", []string{"'3.10'", "3"}, ""},
		{"no dot on purpose", []string{"'3.10'", "38"}, ""},
	})
}
