package world

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// A search passes this many changes for one operation of the budget.
const changesPerOperation = 32

// One unit of value.Text.Cost is about this many bytes.
const bytesPerCost = 64

// Stat returns what is at an absolute path now.
func (m *Machine) Stat(name string, at *Site) File {
	s := search{guard: m.Guard.Noted()}
	f := s.stat(m.Disk, name)
	if !m.charge(&s, 1, at) {
		return File{}
	}
	return f
}

// charge pays for a search and for some more work, and reports whether to go on.
func (m *Machine) charge(s *search, more int, at *Site) bool {
	if s.work > maxSearch {
		m.Cut("a file that was copied or changed many times", limit.FileChanges, at)
	}
	return m.Spend(more+s.work/changesPerOperation, at)
}

// List returns the names in a folder now, as Disk.List does.
func (m *Machine) List(dir string, at *Site) []string {
	s := search{guard: m.Guard.Noted()}
	names := s.list(m.Disk, dir)
	m.charge(&s, 4+len(names)/4, at)
	return names
}

// MayHold returns the names that a folder may hold now. Some of them may be gone.
func (m *Machine) MayHold(dir string, at *Site) []string {
	var s search
	names, _ := s.candidates(m.Disk, dir)
	m.charge(&s, 4, at)
	return names
}

// Read returns the content at an absolute path, and what is there.
func (m *Machine) Read(name string, at *Site) (value.Text, File) {
	text, f := m.read(name, at)
	return text.Under(m.Guard), f
}

// read is Read with the content's alternatives left open.
func (m *Machine) read(name string, at *Site) (value.Text, File) {
	f := m.Stat(name, at)
	if f.Tree != nil && len(m.opened) >= limit.FilesFollowed.Max {
		m.Exceeded(limit.FilesFollowed, at)
		return value.UnknownText(), f
	}
	if f.written != nil && !m.Spend(f.written.cost/4, at) {
		return value.UnknownText(), f
	}
	text, from, err := f.open()
	var needs *NeedsError
	switch {
	case errors.As(err, &needs):
		m.Skip(&NotFollowed{Site: *at, What: "the file " + f.Name + " of an action", Reason: Remote, Needs: needs.URL, Err: needs.Err})
	case errors.Is(err, limit.FileSize) && IsScript(name, from.Text):
		m.Exceeded(limit.FileSize, at)
	case errors.Is(err, limit.FileSize):
		m.TooLarge("the content of "+Shown(name), limit.FileSize, at)
	}
	if from != nil && !m.opened[from] {
		if m.opened == nil {
			m.opened = map[*source.File]bool{}
		}
		m.opened[from] = true
		if !m.Budget.Again(from.Name) {
			m.Spend(len(from.Saved)/64, at)
		}
	}
	return text, f
}

// Opened lists the files that Read has opened, in no order.
func (m *Machine) Opened() []*source.File { return slices.Collect(maps.Keys(m.opened)) }

func (m *Machine) change(c *change, event FileChanged, at *Site) {
	m.changes++
	if m.changes%limit.FileChanges.Max == 0 {
		m.Exceeded(limit.FileChanges, at)
		m.Disk = Disk{}.with(&change{op: opLose, path: value.Hole})
	}
	m.Disk = m.Disk.with(c)
	if event.Path != "" && m.Spend(2, at) {
		event.Site = *at
		m.Emit(&event)
	}
}

// Write replaces a file's content.
func (m *Machine) Write(name string, content value.Text, at *Site) { m.write(name, content, false, at) }

// Append adds to a file, which it creates if need be.
func (m *Machine) Append(name string, content value.Text, at *Site) { m.write(name, content, true, at) }

func (m *Machine) write(name string, text value.Text, appending bool, at *Site) {
	switch {
	case strings.HasPrefix(name, "/dev/"):
	case m.writeToRunner(name, text, appending, at):
		m.Emit(&FileChanged{Site: *at, Path: name, Content: text})
	case strings.Contains(name, value.Hole):
		m.changeUnknown(opReplace, name, altered, at)
	default:
		written := whole(m.Keep(text, at))
		// Nothing in sight has made a lacking file, so it is presumed to start here.
		if appending {
			if f := m.Stat(name, at); !f.Lacking() {
				written = m.contentOf(name, f, at).with(written.text)
			}
		}
		m.change(&change{op: opWrite, path: name, details: &details{content: written}}, FileChanged{Path: name, Content: text}, at)
	}
}

// contentOf returns what a file holds before something is appended to it.
func (m *Machine) contentOf(name string, f File, at *Site) *content {
	if f.written != nil && f.doubt == intact && f.written.cost*bytesPerCost <= limit.TextSize.Max {
		return f.written
	}
	text, _ := m.read(name, at)
	return whole(m.Sized(m.Keep(text, at), at))
}

// MakeFolder makes a folder, with those above it.
func (m *Machine) MakeFolder(name string, at *Site) {
	if strings.Contains(name, value.Hole) {
		m.Disk = m.Disk.ran()
	} else if m.Stat(name, at).Kind != Folder {
		m.change(&change{op: opMakeFolder, path: name}, FileChanged{}, at)
	}
}

// Remove removes a file, or a folder with all that is in it.
func (m *Machine) Remove(name string, at *Site) {
	if strings.Contains(name, value.Hole) {
		m.Lose(name, at)
	} else {
		m.change(&change{op: opRemove, path: name}, FileChanged{Change: Removed, Path: name}, at)
	}
}

// Copy makes to a copy of a file, or lays a folder over it.
func (m *Machine) Copy(from, to string, at *Site) { m.transfer(Copied, from, to, at) }

// Move is Copy, after which from is gone.
func (m *Machine) Move(from, to string, at *Site) {
	if from != to {
		m.transfer(Moved, from, to, at)
		m.Remove(from, at)
	}
}

func (m *Machine) transfer(how Change, from, to string, at *Site) {
	event := FileChanged{Change: how, Path: to, From: from}
	switch f := m.Stat(from, at); {
	case strings.Contains(to, value.Hole):
		m.changeUnknown(opReplace, to, altered, at)
	case strings.HasPrefix(to, TempDir+"/github_"):
		m.Write(to, f.Content(), at)
	case f.Kind == Regular || f.Kind == Folder:
		m.change(&change{op: opCopy, path: to, details: &details{from: from}}, event, at)
	default:
		m.change(&change{op: opLose, path: to}, event, at)
	}
}

// Mount puts a tree's files at a folder, in place of what was there. A nil tree is
// one of unknown files.
func (m *Machine) Mount(dir string, tree Tree, presumed bool, at *Site) {
	if strings.Contains(dir, value.Hole) {
		m.changeUnknown(opReplace, dir, altered, at)
		return
	}
	m.change(&change{op: opMount, path: dir, presumed: presumed, details: &details{tree: tree}}, FileChanged{Change: Replaced, Path: dir}, at)
}

// Replace notes that any file at or below a path, which may be partly unknown, may
// have been edited. Where it may be any file at all, scripts are presumed to be spared.
func (m *Machine) Replace(name string, at *Site) {
	if isVague(name) {
		m.ReplaceData(Workspace, at)
	} else {
		m.changeUnknown(opReplace, name, altered, at)
	}
}

// ReplaceData is Replace for an archive of unknown content, which is presumed to
// hold none of the scripts and makefiles that are there already.
func (m *Machine) ReplaceData(name string, at *Site) { m.changeUnknown(opReplace, name, ifData, at) }

// Lose notes that nothing is known any more of what is at or below a path.
func (m *Machine) Lose(name string, at *Site) { m.changeUnknown(opLose, name, altered, at) }

// changeUnknown notes a change whose result, or whose very path, is not known.
func (m *Machine) changeUnknown(op operation, name string, left doubt, at *Site) {
	if isVague(name) {
		m.Disk = m.Disk.ran()
		return
	}
	m.change(&change{op: op, path: name, doubt: left}, FileChanged{Change: Replaced, Path: name}, at)
}

// MayCreate notes that a program may have created any path, and has changed no file.
func (m *Machine) MayCreate() { m.Disk = m.Disk.ran() }

// RanOpaque does to the files what a program with no model may: it creates any
// path, and changes the files among its arguments and those that its code names.
func (m *Machine) RanOpaque(dir string, args []value.Text, code string, at *Site) {
	c := &change{op: opRun, path: dir}
	for _, arg := range args {
		if flat := arg.String(); flat != "" && arg.Known() && (flat[0] != '-' || strings.Contains(flat, "=")) {
			c.names |= nameBit(flat)
		}
	}
	if c.names == 0 && code == "" {
		m.MayCreate()
		return
	}
	c.details = &details{args: args, from: code}
	m.change(c, FileChanged{}, at)
}
