package filter_test

import (
	"cmp"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the generated commands")
	rounds = flag.Int("rounds", 100, "how many commands each test generates")
)

// bench runs commands through a model and through the real program, and compares them.
type bench struct {
	*testing.T
	*rand.Rand
	dir string
	// program is the path of the real program, where its name is not enough.
	program    string
	known, all int
}

// newBench skips the test unless a program says that it is the one that is imitated.
func newBench(t *testing.T, program, maker string) *bench {
	if version, _ := exec.Command(program, "--version").CombinedOutput(); !strings.Contains(string(version), maker) {
		t.Skipf("needs %s from %s", program, maker)
	}
	return &bench{T: t, Rand: rand.New(rand.NewPCG(*seed, 0)), dir: t.TempDir()}
}

func (b *bench) pick(from ...string) string { return from[b.IntN(len(from))] }

// several joins up to most pieces.
func (b *bench) several(most int, separator string, piece func() string) string {
	pieces := make([]string, 1+b.IntN(most))
	for i := range pieces {
		pieces[i] = piece()
	}
	return strings.Join(pieces, separator)
}

// text returns lines that are made of the given pieces, at times with no last line break.
func (b *bench) text(pieces ...string) string {
	return b.several(6, "\n", func() string { return b.several(5, "", func() string { return b.pick(pieces...) }) }) + b.pick("\n", "\n", "\n", "")
}

const otherFile = "one\ntwo 2\n"

func (b *bench) real(args []string, input string) (out, file string, status world.Status) {
	for name, content := range map[string]string{"in": input, "other": otherFile} {
		if err := os.WriteFile(filepath.Join(b.dir, name), []byte(content), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	cmd := exec.Command(cmp.Or(b.program, args[0]), args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Env = b.dir, strings.NewReader(input), []string{"LANG=C.UTF-8", "SECRET=s", "PATH=" + os.Getenv("PATH")}
	for name, text := range environment {
		cmd.Env = append(cmd.Env, name+"="+text)
	}
	printed, err := cmd.Output()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		b.Skip(err)
	}
	left, readErr := os.ReadFile(filepath.Join(b.dir, "in"))
	if readErr != nil {
		b.Fatal(readErr)
	}
	return string(printed), string(left), world.StatusOf(value.TruthOf(err == nil))
}

// fits reports whether real text is what a model allows. An unknown line may be no line.
func fits(model value.Text, actual string) bool {
	return world.MayBe(strings.ReplaceAll(model.String(), value.Hole+"\n", value.Hole), actual)
}

// compare runs a command with the input as standard input and as the file "in". The
// model runs twice: with the input, and with a stretch of it unknown.
func (b *bench) compare(args []string, input string) (known bool) {
	b.Helper()
	b.all++
	var wantOut, wantFile string
	var wantStatus world.Status
	inputs := []string{input}
	if start := b.IntN(len(input) + 1); !slices.Contains([]string{"jq", "yq"}, args[0]) {
		end := start + b.IntN(min(8, len(input)-start)+1)
		inputs = append(inputs, strings.ToValidUTF8(input[:start]+hole+input[end:], hole))
	}
	for i, given := range inputs {
		m := newMachine(map[string]string{"in": given, "other": otherFile})
		out, status := simulate(m, args, value.Plain(withHoles(given)))
		file := content(m, "in")
		if i == 0 && status == world.Undecided && shown(out) == hole+"\n" && args[0] != "sed" {
			return false // nothing is claimed
		} else if i == 0 {
			wantOut, wantFile, wantStatus = b.real(args, input)
		}
		if !fits(out, wantOut) || !fits(file, wantFile) || status.Truth() == wantStatus.Truth().Not() {
			b.Errorf("%q on %q\n got %q, status %d, file %q\nwant %q, status %d, file %q", args, given, shown(out), status, shown(file), wantOut, wantStatus, wantFile)
		}
		known = known || i == 0 && out.Known() && file.Known() && status != world.Undecided
	}
	if known {
		b.known++
	}
	return known
}

// followed compares commands, one a line, each of which must have a known result.
func (b *bench) followed(input, commands string) {
	b.Helper()
	for line := range strings.Lines(strings.TrimSpace(commands)) {
		if !b.compare(words(b.T, line), input) {
			b.Errorf("not followed: %s", strings.TrimSpace(line))
		}
	}
}

// generated compares generated commands, of which a share must have a known result.
func (b *bench) generated(percent int, generate func() (args []string, input string)) {
	b.Helper()
	b.known, b.all = 0, 0
	for range *rounds {
		b.compare(generate())
	}
	b.Logf("%d of %d are known", b.known, b.all)
	if 100*b.known < percent*b.all {
		b.Errorf("fewer than %d%% are known", percent)
	}
}

// pattern returns a basic or extended regular expression.
func (b *bench) pattern(extended bool, depth int) string {
	slash := `\`
	if extended {
		slash = ""
	}
	return b.pick("", "", "", "^") + b.several(3, "", func() string {
		atom := b.pick("a", "b", "1", "v", ".", `\.`, "-", " ", ":", "[0-9]", "[^.]", "[a-c]", "[[:alpha:]]", `\w`, `\s`, "ab")
		if depth > 0 && b.IntN(4) == 0 {
			atom = slash + "(" + b.several(2, slash+"|", func() string { return strings.Trim(b.pattern(extended, depth-1), "^$") }) + slash + ")"
		}
		return atom + b.pick("", "", "", "*", slash+"+", slash+"?", slash+"{1,2"+slash+"}")
	}) + b.pick("", "", "", "$")
}

func (b *bench) versions() string {
	return b.text("a", "b", "ab", "v1", "1", "20", ".", "-", " ", ":", "A", "")
}
