package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/web"
)

// endless is input that signals when it is first read, and then never ends.
type endless struct {
	reached func()
	release <-chan struct{}
}

func (e endless) Read([]byte) (int, error) {
	e.reached()
	<-e.release
	return 0, io.ErrClosedPipe
}

func TestAnInterruptEndsWorkThatDoesNotLookForIt(t *testing.T) {
	inRepository(t, texts{ciPath: usesRemote})
	ctx, interrupt := context.WithCancel(t.Context())
	var stderr lockedText
	p := Process{Stdin: endless{interrupt, t.Context().Done()}, Stdout: io.Discard, Stderr: &stderr, Getenv: texts{}.get}
	if code := Run(ctx, []string{"--offline", "-"}, p); code != exitTrouble || stderr.String() != "matrixvet: interrupted\n" {
		t.Errorf("exit %d: %s", code, &stderr)
	}
}

func TestAnInterruptedRunFixesNothing(t *testing.T) {
	faulty := strings.Replace(usesRemote, `"1.23", "1.24"`, "1.23.1 1.24.1", 1)
	inRepository(t, texts{ciPath: faulty})
	ctx, interrupt := context.WithCancel(t.Context())
	flags := mirrors(t, func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		<-r.Context().Done()
	})
	code, _, _ := runWith(ctx, nil, append(flags, "--fix")...)
	if saved, _ := os.ReadFile(ciPath); code != exitTrouble || string(saved) != faulty {
		t.Errorf("exit %d, and the file is now:\n%s", code, saved)
	}
}

func TestTheStatusLineNamesTheHostsAndGivesWayToOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen lockedText
		s := &status{out: &screen}
		s.begin(true)
		defer s.end()
		lastLine := func() string {
			time.Sleep(2 * slowAfter)
			synctest.Wait()
			lines := strings.Split(screen.String(), eraseLine)
			return lines[len(lines)-1]
		}
		if line := lastLine(); line != "" {
			t.Errorf("while input is awaited, it says %q", line)
		}
		s.work()
		if line := lastLine(); !strings.Contains(line, "following the steps") {
			t.Errorf("at work, it says %q", line)
		}
		var open web.Open
		s.watch(open.Hosts, time.Minute)
		answered := open.Add("go.dev")
		if line := lastLine(); line != "matrixvet: 6s, waiting at most 1m0s for go.dev" {
			t.Errorf("with a question open, it says %q", line)
		}
		answered()
		fmt.Fprint(s.clearedBy(&screen), "report")
		if line := lastLine(); line != "report" {
			t.Errorf("after the report, it says %q", line)
		}
	})
}

func TestACrashNamesItsFileAndHidesNoOther(t *testing.T) {
	inRepository(t, texts{ciPath: usesRemote, oldPath: oldFault})
	var out strings.Builder
	r := &run{Process: Process{Getenv: texts{}.get}, out: bufio.NewWriter(&out)}
	r.options, _ = parse([]string{"--offline"})
	planned, err := r.prepare(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	planned.now[0].Contain(func() { panic("made to fail") })
	err = errors.Join(r.conclude(r.checker.Check(t.Context(), planned.now)), r.out.Flush())
	if err == nil || errors.Is(err, errFindings) || !strings.Contains(err.Error(), ciPath+" could not be checked") {
		t.Errorf("it ends with %v", err)
	}
	if !strings.Contains(out.String(), "[matrix-invalid]") || !strings.Contains(out.String(), "(1 could not be checked)") {
		t.Errorf("it reports:\n%s", &out)
	}
}
