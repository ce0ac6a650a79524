package powershell_test

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// scripts are set apart by blank lines. `emit` records its arguments, and `fail` fails.
//
//go:embed testdata/scripts.txt
var scripts string

// driver runs each folder's script in one process, since pwsh is slow to start.
const driver = `
foreach ($folder in Get-ChildItem -Directory -Filter 'case*') {
  Set-Location $folder
  $env:LOG = "$folder/log"
  Remove-Variable -Name LASTEXITCODE -Scope Global -ErrorAction Ignore
  try { & ./step.ps1; $failed = [bool]$LASTEXITCODE } catch { $failed = $true }
  if ($failed) { Add-Content $env:LOG failed }
}`

func write(t *testing.T, name, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func TestBesideRealPowerShell(t *testing.T) {
	if _, err := exec.LookPath("pwsh"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs pwsh on Linux")
	}
	root, all := t.TempDir(), strings.Split(scripts, "\n\n")
	folder := func(i int) string { return filepath.Join(root, fmt.Sprint("case", i)) }
	write(t, root+"/bin/emit", "#!/bin/sh\n{ for word; do printf '[%s]' \"$word\"; done; echo; } >>\"$LOG\"\n")
	write(t, root+"/bin/fail", "#!/bin/sh\nexit 3\n")
	write(t, root+"/driver.ps1", driver)
	for i, script := range all {
		write(t, folder(i)+"/d/keep", "")
		// This is how the runner wraps a script.
		write(t, folder(i)+"/step.ps1", "$ErrorActionPreference = 'stop'\n"+script+
			"\nif ((Test-Path -LiteralPath variable:\\LASTEXITCODE)) { exit $LASTEXITCODE }")
	}
	pwsh := exec.CommandContext(t.Context(), "pwsh", "-NoProfile", "-File", "driver.ps1")
	pwsh.Dir = root
	pwsh.Env = append(os.Environ(), "PATH="+root+"/bin:"+os.Getenv("PATH"), "V=1.33.7", "POWERSHELL_TELEMETRY_OPTOUT=1")
	if out, err := pwsh.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for i, script := range all {
		ours := simulate(runner.Linux, script)
		if ours.status == world.Failed || ours.status == world.Undecided {
			ours.log += "failed\n"
		}
		if log, _ := os.ReadFile(folder(i) + "/log"); ours.log != string(log) || ours.skipped != nil {
			t.Errorf("%s\n got %q, skipping %q\nwant %q", script, ours.log, ours.skipped, log)
		}
		for _, name := range []string{"/f", "/d/f"} {
			want, err := os.ReadFile(folder(i) + name)
			if got := ours.disk.Stat(world.Workspace+name, nil); got.Lacking() != (err != nil) || err == nil && got.Content().String() != string(want) {
				t.Errorf("%s\nleaves %q in %s, want %q", script, got.Content().String(), name, want)
			}
		}
	}
}
