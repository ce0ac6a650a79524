package rule_test

import "testing"

func TestEditsToATableOfDrivers(t *testing.T) {
	const oldest = `        - {driver: native, python: "3.11", extra: min}` + "\n"
	tryEdits(t, `
linux:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      include:
        - {driver: pure, python: "3.10", client: oldest}
        - {driver: pure, python: "3.13"}
        - {driver: native, python: "3.12", extra: async}
        # CAUTION: if you raise the min version, then
        # update the pins, min among them, in the docs.
`+oldest+`  env:
    DRIVER: ${{ matrix.driver }}
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ matrix.python }}
    - run: ./install-client ${{ matrix.client }}
    - if: matrix.extra == 'async'
      run: pip install anyio
    - if: ${{ matrix.extra == 'min' }}
      run: pip install -c pins.txt .`, []matrixEdit{
		{"an entry is dropped and its step stays", []string{oldest, ""}, "warning dead-condition matrix.extra == 'min'"},
		{"an entry is commented out", []string{"- {driver: native, python: \"3.11\"", "# - {driver: native, python: \"3.11\""}, ""},
		{"an optional key is misspelt", []string{`"3.13"}`, `"3.13", cleint: newest}`}, "warning unused-key cleint -> client"},
		{"a key that a step tests is misspelt", []string{"extra: async", "etxra: async"}, "warning unused-key etxra -> extra"},
		{"a needed key is misspelt", []string{`python: "3.13"`, `pyhton: "3.13"`}, "warning unused-key pyhton -> python"},
		{"a needed key has a longer name", []string{`python: "3.13"`, `python-version: "3.13"`}, "warning unused-key python-version -> python"},
		{"a needed key is left out", []string{`, python: "3.13"`, ""}, "warning unset-key {driver: pure}"},
		{"a needed key is left out and has a fallback", []string{`, python: "3.13"`, "", "matrix.python", "matrix.python || '3.14'"}, ""},
		{"a note stands beside a key like it", []string{"client: oldest", "client: oldest, clients: two"}, ""},
		{"a note stands alone", []string{`"3.13"}`, `"3.13", client-note: the runner's own}`}, ""},
		{"an entry is copied", []string{oldest, oldest + oldest}, `warning duplicate-value {driver: native, python: "3.11", extra: min}`},
		{"quotes are lost", []string{`"3.10"`, "3.10"}, "error lossy-number 3.10 -> '3.10'"},
		{"an entry lists two versions", []string{`"3.13"`, `["3.13", "3.14"]`}, `warning merged-entry ["3.13", "3.14"]`},
		{"an entry joins two versions", []string{`"3.13"`, `3.13 3.14`}, "warning merged-entry 3.13 3.14"},
		{"an entry gives a range", []string{`"3.13"`, `">=3.13 <3.15"`}, ""},
		{"a key that tells jobs apart is not read", []string{`"3.13"}`, `"3.13", server: 16}` + "\n" + `        - {driver: pure, python: "3.13", server: 17}`}, "warning unused-key server"},
		{"such a key names the job", []string{`"3.13"}`, `"3.13", server: 16}` + "\n" + `        - {driver: pure, python: "3.13", server: 17}`, "  env:", "  name: ${{ matrix.server }}\n  env:"}, "warning unused-key server"},
	})
}

func TestEditsToATableWithDefaults(t *testing.T) {
	const chosen = "${{ matrix.os || 'ubuntu-latest' }}"
	tryEdits(t, `
tests:
  name: ${{ matrix.name || matrix.python }}
  runs-on: `+chosen+`
  strategy:
    matrix:
      include:
        - {python: '3.13'}
        - {name: Win, python: '3.13', os: windows-latest}
        - {name: Apple, python: '3.13', os: macos-latest}
        - {name: Alternative, python: pypy-3.11, session: pypy}
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ matrix.python }}
    - run: nox -s ${{ matrix.session || 'tests' }}`, []matrixEdit{
		{"runs-on is fixed", []string{chosen, "ubuntu-latest"}, "error unused-key os"},
		{"runs-on is fixed and the label names the job", []string{chosen, "ubuntu-latest", "matrix.name ||", "matrix.os ||"}, "error unused-key os"},
		{"runs-on is a private runner", []string{chosen, "big-box"}, "error unused-key os"},
		{"the runner's key is misspelt", []string{"os: windows", "so: windows"}, "warning unused-key so -> os"},
		{"the runner's key has another name", []string{"os: windows", "runner: windows"}, "error unused-key runner"},
		{"a space is lost", []string{"os: macos", "os:macos"}, "warning unused-key os:macos-latest -> os: macos-latest"},
		{"a space is lost before a needed value", []string{"python: pypy", "python:pypy"}, "warning unused-key python:pypy-3.11 -> python: pypy-3.11"},
		{"a comma is lost", []string{"Apple, python", "Apple python"}, "error syntax Apple -> Apple,"},
		{"a comma is lost at the end of a line", []string{"Apple, python", "Apple\n           python"}, "error syntax Apple -> Apple,"},
		{"a comma is lost before the last key", []string{"'3.13', os: macos", "3.13 os: macos"}, "error syntax 3.13 -> 3.13,"},
		{"a name holds a colon", []string{"Apple,", "Apple silicon: new,"}, "error syntax Apple silicon"},
		{"a name holds a colon with no space", []string{"Apple,", "Apple silicon:new,"}, ""},
		{"the name's key is misspelt", []string{"name: Win", "nane: Win"}, "warning unused-key nane -> name"},
		{"the only entry with a key misspells it", []string{"session: pypy", "sesion: pypy"}, "warning undefined-key session -> sesion"},
		{"the only entry with a key is dropped", []string{", session: pypy", ""}, ""},
		{"the unread label is the fixed one", []string{chosen, "ubuntu-26.04", "windows-latest", "ubuntu-latest", "macos-latest", "ubuntu-26.04"}, "warning unused-key os"},
		{"the unread label describes a container", []string{chosen, "ubuntu-latest\n  container: ${{ vars.IMAGE }}", "windows-latest", "ubuntu-22.04", "macos-latest", "ubuntu-26.04"}, "warning unused-key os"},
		{"the whole matrix is passed on", []string{chosen, "ubuntu-latest", "nox -s", "./run '${{ toJSON(matrix) }}'"}, ""},
		{"an entry lists two runners", []string{"windows-latest", "[windows-2022, windows-2025]"}, "warning merged-entry [windows-2022, windows-2025]"},
		{"an entry lists the labels of one runner", []string{"windows-latest", "[self-hosted, windows]"}, ""},
		{"a runner is retired", []string{"macos-latest", "macos-14"}, "warning runner-label macos-14 -> macos-15"},
	})
}

func TestEditsToATableOfTargets(t *testing.T) {
	tryEdits(t, `
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      include:
      - build: oldest
        os: ubuntu-latest
        rust: 1.85.0
      - build: current
        os: ubuntu-latest
        rust: stable
      - build: static
        os: ubuntu-latest
        rust: stable
        target: x86_64-unknown-linux-musl
      - build: power
        os: ubuntu-latest
        rust: stable
        target: powerpc64-unknown-linux-gnu
      - build: win
        os: windows-latest
        rust: nightly
  steps:
  - uses: dtolnay/rust-toolchain@master
    with:
      toolchain: ${{ matrix.rust }}
  - if: matrix.os == 'ubuntu-latest' && matrix.target != ''
    run: cross test --target ${{ matrix.target }}
  - if: matrix.target == ''
    run: cargo test`, []matrixEdit{
		{"the target is misspelt", []string{"target: power", "taget: power"}, "warning unused-key taget -> target"},
		{"the runner's key is misspelt", []string{"os: windows", "oss: windows"}, "error unset-key matrix.os\nwarning unused-key oss -> os"},
		{"the runner is left out", []string{"        os: windows-latest\n", ""}, "error unset-key matrix.os"},
		{"every entry misspells the target", []string{"target: x86", "taget: x86", "target: power", "taget: power"}, "error undefined-key target -> taget"},
		{"the toolchain is left out", []string{"        rust: nightly\n", ""}, "warning unset-key build: win"},
		{"a comma trails", []string{"1.85.0", "1.85.0,"}, "error stray-punctuation 1.85.0, -> 1.85.0"},
	})
}

func TestAnAnchoredListServesEveryJobThatHasIt(t *testing.T) {
	tryEdits(t, `
build:
  runs-on: ubuntu-latest
  strategy:
    matrix:
      include: &targets
        - {target: win, os: windows-latest}
        - {target: mac, os: macos-latest}
  steps:
    - run: ./cross ${{ matrix.target }}
test:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      include: *targets
  steps:
    - run: ./test ${{ matrix.target }}`, []matrixEdit{
		{"neither job reads the labels", []string{"${{ matrix.os }}", "ubuntu-latest"}, "error unused-key os"},
	})
}

func TestAShortKeyThatEveryOtherEntrySpellsRight(t *testing.T) {
	tryEdits(t, `
cross:
  strategy:
    matrix:
      include:
        - {name: arm, xcc: arm-gcc}
        - {name: ppc, xcc: ppc-gcc}
        - {name: mips, xcc: mips-gcc}
  steps:
    - run: make CC=${{ matrix.xcc }}`, []matrixEdit{
		{"loses a letter", []string{"xcc: mips", "xc: mips"}, "warning unused-key xc -> xcc"},
		{"is optional", []string{"xcc: mips", "xc: mips", ", xcc: ppc-gcc", "", "make", "make ${{ matrix.name }}"}, ""},
	})
}
