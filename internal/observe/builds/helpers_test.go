package builds

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

type tree map[string]*source.File

// treeOf reads an archive. Text with no file header is a Dockerfile.
func treeOf(archive string) tree {
	parsed := txtar.Parse([]byte(archive))
	if len(strings.TrimSpace(string(parsed.Comment))) > 0 {
		parsed.Files = append(parsed.Files, txtar.File{Name: "Dockerfile", Data: parsed.Comment})
	}
	files := tree{}
	for _, f := range parsed.Files {
		files[f.Name] = source.NewFile(f.Name, f.Name, string(f.Data))
	}
	return files
}

func (t tree) Kind(name string) world.Kind {
	for path := range t {
		if name == "." || strings.HasPrefix(path, name+"/") {
			return world.Folder
		}
	}
	if t[name] != nil {
		return world.Regular
	}
	return world.Absent
}

func (t tree) Open(name string) (*source.File, error) {
	if t[name] == nil {
		return nil, fs.ErrNotExist
	}
	return t[name], nil
}

func (tree) List(string) []string { return nil }

var marks = regexp.MustCompile(`«[^»]*»|…`)

// textOf reads a test's text, in which «1.2» is a value of the matrix key "v" and … is unknown.
func textOf(s string) value.Text {
	var b value.Builder
	at := 0
	for _, match := range marks.FindAllStringIndex(s, -1) {
		b.AddString(s[at:match[0]])
		if at = match[1]; s[match[0]:at] == "…" {
			b.Add(value.UnknownText())
		} else {
			b.Add(value.Plain(strings.Trim(s[match[0]:at], "«»")).Marked(func(o *value.Origin) { o.Key = "v" }))
		}
	}
	b.AddString(s[at:])
	return b.Text()
}

// shown is the reverse of textOf.
func shown(t value.Text) string {
	flat, at := "", 0
	for part := range t.Parts() {
		if part.Key != "" {
			flat, at = flat+t.String()[at:part.Start]+"«"+t.String()[part.Start:part.End]+"»", part.End
		}
	}
	return strings.ReplaceAll(strings.ReplaceAll(flat+t.String()[at:], value.Hole, "…"), "»«", "")
}

func machine(files tree) *world.Machine {
	m := &world.Machine{Budget: limit.NewBudget(limit.JobWork)}
	m.Disk = world.NewDisk(files)
	m.Mount(world.Workspace, files, false, &world.Site{})
	return m
}

func site(m *world.Machine) world.Site {
	return world.Site{Disk: m.Disk, Env: world.RunnerEnv.Set("RUNNER_OS", value.Plain("Linux")).Set("RUNNER_ARCH", value.Plain("X64"))}
}

// command reads a line of words. Variables may come first, and CWD is the folder to run in.
func command(m *world.Machine, line string) *world.Command {
	c := &world.Command{Site: site(m), Dir: world.Workspace}
	for word := range strings.FieldsSeq(line) {
		switch name, given, assigns := strings.Cut(word, "="); {
		case !assigns || c.Args != nil:
			c.Args = append(c.Args, textOf(word))
		case name == "CWD":
			c.Dir = c.Path(given)
		default:
			c.Env = c.Env.Set(name, textOf(given))
		}
	}
	return c
}

func summary(r Result) string {
	var all []string
	for _, p := range r.Pulls {
		line := shown(p.Ref)
		for _, on := range p.Platforms {
			line += " " + on.Name
		}
		if p.AnyPlatform {
			line += " any"
		}
		all = append(all, line)
	}
	for _, name := range r.Built {
		all = append(all, "built "+shown(name))
	}
	for _, l := range r.Lost {
		loss := []string{"undeclared", "declared late", "not repeated", "never read"}[l.Loss]
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s %s on line %d %s", l.Name, loss, l.Dockerfile.Line(), l.Nearest)))
	}
	for _, u := range r.Unread {
		all = append(all, "unread "+u.What)
	}
	return strings.Join(all, "; ")
}

// example is some files, and pairs of a command and its summary.
type example struct {
	name, files string
	runs        []string
}

// check also runs each command on the files as Windows saves them.
func check(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			plain, windows := treeOf(e.files), tree{}
			for name, f := range plain {
				windows[name] = source.NewFile(name, name, "\ufeff"+strings.ReplaceAll(f.Saved, "\n", "\r\n"))
			}
			var r Reader
			for run := range slices.Chunk(e.runs, 2) {
				for _, files := range []tree{plain, windows} {
					if got := summary(r.Of(command(machine(files), run[0]))); got != run[1] {
						t.Errorf("%s\n got: %s\nwant: %s", run[0], got, run[1])
						break
					}
				}
			}
		})
	}
}
