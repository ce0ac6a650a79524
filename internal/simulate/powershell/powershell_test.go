package powershell_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/powershell"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

type simulation struct {
	// log has a line for each run of emit, with § for an unknown and ? before one that only some runs have.
	log                     string
	status                  world.Status
	disk                    world.Disk
	skipped, values, failed []string
}

// simulate runs a script whose variable V holds a matrix value.
func simulate(system, script string) (s simulation) {
	m := &world.Machine{Budget: limit.NewBudget(limit.JobWork), Runner: runner.Machine{OS: system}}
	m.Disk = world.NewDisk(nil)
	m.Remove(world.Workspace, &world.Site{})
	m.Env = world.RunnerEnv.Set("V", value.Plain("1.33.7").Marked(func(o *value.Origin) { o.Key = "k8s" }))
	program := func(m *world.Machine, c *world.Command) world.Status {
		switch c.Name() {
		case "fail":
			return world.Failed
		case "emit":
			if m.Guard != nil {
				s.log += "?"
			}
			for _, arg := range c.Args[1:] {
				s.log += "[" + strings.ReplaceAll(arg.String(), value.Hole, "§") + "]"
			}
			s.log += "\n"
			return world.Succeeded
		}
		m.PrintUnknown(c)
		return world.Presumed
	}
	m.Find = func(*world.Machine, *world.Command) (world.Program, world.Knowledge) { return program, world.Modelled }
	m.Observe = func(event world.Event) {
		switch e := event.(type) {
		case *world.NotFollowed:
			s.skipped = append(s.skipped, e.At.Text())
		case *world.ValueLost:
			s.values = append(s.values, e.Loss.At.Text())
		case *world.FailureLost:
			s.failed = append(s.failed, e.Command.Text())
		}
	}
	step := &world.Command{Site: world.Site{Env: m.Env}, Args: []value.Text{value.Plain("pwsh")}, Dir: world.Workspace}
	s.status = powershell.Run(m, step, powershell.Script{Text: value.OfFile(source.NewFile("step", "step", script))})
	s.disk = m.Disk
	return s
}

func TestWhatIsNotKnown(t *testing.T) {
	for script, want := range map[string]string{
		"$v = 'a'\ntry { $v = 'b' }\ncatch { }\nemit $v":              "[§]\n",
		"$v = 'a'\n[IO.File]::Delete(\"x)\")\nemit $v":                "[a]\n",
		"$v = $env:V.Trim()\nemit $v":                                 "[§]\n",
		"$v = @'\n}\n'@\nemit $v":                                     "[§]\n",
		"function go {\n $env:V = 2\n}\nemit $env:V\ngo\nemit $env:V": "[1.33.7]\n[§]\n",
		". ./setup.ps1\nemit $mode":                                   "[§]\n",
		"if (Test-Path x) { $v = 'a' } else { $v = 'b' }\nemit $v":    "?[a]\n?[b]\n",
		"if (Test-Path x) { throw 'no' }\nemit a":                     "[a]\n",
		"if (Test-Path x) { exit 0 }\nemit a":                         "?[a]\n",
		"foreach ($f in Get-ChildItem) { emit $f }":                   "?[§]\n",
		"if [ -f x ]; then\n emit a\nfi":                              "",
		"emit $env:v tests\\unit\r\nemit.exe b `\r\n c\r\n":           "[1.33.7][tests/unit]\n[b][c]\n",
		"ls | % {\n emit $_\n}\nls |\n ? { $_ }\nemit a":              "[a]\n",
	} {
		if got := simulate(runner.Windows, script).log; got != want {
			t.Errorf("%s\n got %q\nwant %q", script, got, want)
		}
	}
}

func TestLostValues(t *testing.T) {
	for script, want := range map[string]string{
		`build --target "$V"`:                                         "$V",
		`if ($v -eq "1") { build }`:                                   "$v",
		`build -DV=$env:V`:                                            "-DV=$env:",
		`echo "A=$env:V" >> $GITHUB_ENV`:                              "$GITHUB_ENV",
		`echo "A=$V" >> "${GITHUB_OUTPUT}"`:                           "${GITHUB_OUTPUT}",
		`"A=$env:V" | Out-File -FilePath $GITHUB_ENV -Append`:         "$GITHUB_ENV",
		`build $env:V "-DV=$env:V" --v=$env:V -p:$env:V $NONE`:        "",
		"build\n$env:A = $env:V\n$env:B = 1":                          "$env:A",
		"$env:A = $env:V\nbuild":                                      "",
		`build --logger "trx;LogFileName=$V.trx" --junitxml "$V.xml"`: "",
		`echo "A=1" >> $GITHUB_ENV`:                                   "",
		"echo $V\nWrite-Host $V\nbuild":                               "",
		"$V = 1\nbuild $V":                                            "",
		"Invoke-Expression $code\nbuild $V":                           "",
	} {
		if got := strings.Join(simulate(runner.Windows, script).values, " "); got != want {
			t.Errorf("%s loses a value at %q, want %q", script, got, want)
		}
	}
}

func TestLostFailures(t *testing.T) {
	for script, want := range map[string][]string{
		"a\nb\nc":                                  {"a", "b"},
		"a; echo x; cd d; b":                       {"a"},
		"a 2>&1\nb > log\nc":                       {"a 2>&1"},
		"a && b\nc":                                {"a", "b"},
		"foreach ($x in 1, 2) { a }":               {"a"},
		"a\nif (Test-Path x) { b }\nc":             {"a", "b"},
		"a\nif (Test-Path x) { b }":                nil,
		"a && b":                                   nil,
		"a\nCopy-Item x y\nmkdir z":                nil,
		"a\nif ($LASTEXITCODE) { exit 1 }\nb":      nil,
		"a\nif (-not $?) { exit 1 }\nb":            nil,
		"a\n$codes += $LastExitCode\nb":            nil,
		"a\n$host.SetShouldExit($LastExitCode)\nb": nil,
		"function check { if ($LASTEXITCODE) { throw } }\na\ncheck\nb": nil,
		"a || exit 1\nb":    nil,
		"$out = a\nb":       nil,
		"a\n./check.ps1\nb": nil,
		"$PSNativeCommandUseErrorActionPreference = $true\na\nb": nil,
	} {
		if got := simulate(runner.Windows, script).failed; !slices.Equal(got, want) {
			t.Errorf("%s\nloses the failures of %q, want %q", script, got, want)
		}
	}
}

// TestDamagedScripts checks that no script panics or runs on.
func TestDamagedScripts(t *testing.T) {
	random, all := rand.New(rand.NewPCG(1, 0)), strings.Split(scripts, "\n\n")
	pieces := append(strings.Split("\"'`$(){}[]|&;,@#<>\n-.:"+value.Hole, ""), "if", "function ", "$(", "@'\n", " exit ")
	for range 3000 {
		script := all[random.IntN(len(all))]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(script) + 1)
			script = script[:at] + pieces[random.IntN(len(pieces))] + script[min(len(script), at+random.IntN(40)*random.IntN(2)):]
		}
		if first, second := simulate(runner.Windows, script), simulate(runner.Windows, script); first.log != second.log {
			t.Fatalf("%q gives %q, then %q", script, first.log, second.log)
		}
	}
	for _, opening := range []string{"(", "\"$(", "if (1) {", "!", "$a = ", "1 + ", "if (a) {} else"} {
		if got := simulate(runner.Windows, strings.Repeat(opening, 10_000)); got.skipped == nil {
			t.Errorf("%q many times over is not reported", opening)
		}
	}
}
