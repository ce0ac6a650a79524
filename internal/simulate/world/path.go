package world

import (
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Resolve makes a file name absolute. One that starts with an unknown stays unknown.
func Resolve(dir, name string) string {
	if !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, value.Hole) {
		name = dir + "/" + name
	}
	const longest = 1024
	if len(name) > longest || strings.Contains(name, value.Hole) && strings.Contains(name, "..") {
		return value.Hole + "/" + name[max(strings.LastIndexByte(name, '/')+1, len(name)-longest/4):]
	}
	return path.Clean(name)
}

// Below returns the rest of a path that is a folder or lies in it: "" or such as "/a/b".
func Below(dir, name string) (rest string, ok bool) {
	// Most paths start alike, so their ends are compared first.
	if n := len(dir); len(name) < n || len(name) > n && name[n] != '/' || n > 0 && name[n-1] != dir[n-1] {
		return "", false
	}
	return strings.CutPrefix(name, dir)
}

func isAtOrBelow(dir, name string) bool {
	_, ok := Below(dir, name)
	return ok
}

// Shown returns a path as the job's author would write it.
func Shown(name string) string {
	if name == Workspace {
		return "the workspace"
	}
	return strings.ReplaceAll(strings.TrimPrefix(name, Workspace+"/"), value.Hole, "...")
}

func baseName(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

// MayBe reports whether a partly unknown string may be the given one.
func MayBe(pattern, text string) bool {
	first, pattern, open := strings.Cut(pattern, value.Hole)
	text, ok := strings.CutPrefix(text, first)
	if !open || !ok {
		return ok && text == ""
	}
	for {
		piece, rest, more := strings.Cut(pattern, value.Hole)
		if !more {
			return strings.HasSuffix(text, piece)
		}
		_, text, ok = strings.Cut(text, piece)
		if !ok {
			return false
		}
		pattern = rest
	}
}

// mayHold reports whether a partly unknown path may be a name, or a folder above it.
func mayHold(pattern, name string) bool {
	first, _, open := strings.Cut(pattern, value.Hole)
	if !open {
		return isAtOrBelow(pattern, name)
	}
	if !strings.HasPrefix(name, first) || !strings.Contains(name, pattern[strings.LastIndex(pattern, value.Hole)+1:]) {
		return false
	}
	for end := len(name); end >= len(first); end = strings.LastIndexByte(name[:end], '/') {
		if MayBe(pattern, name[:end]) {
			return true
		}
	}
	return false
}

// isVague reports whether so little is known of a path that it may be any file of
// the repository. A change to such a path is presumed to touch none that matters.
func isVague(name string) bool {
	known, _, open := strings.Cut(name, value.Hole)
	if !open || strings.Trim(baseName(name), value.Hole+".-_") != "" {
		return false
	}
	return strings.HasPrefix(Workspace+"/", known)
}

// IsScript reports whether a file is code that we follow, and not data.
func IsScript(name, content string) bool {
	extension := path.Ext(name)
	return extension == ".sh" || extension == ".bash" || IsMakefile(name) ||
		strings.HasPrefix(content, "#!") || strings.HasPrefix(baseName(name), "action.y")
}

// IsMakefile reports whether a file's name says that it is for make.
func IsMakefile(name string) bool {
	return path.Ext(name) == ".mk" || strings.Contains(strings.ToLower(baseName(name)), "makefile")
}

// mentions reports whether a text has a file's name as a whole word.
func mentions(text, name string) bool {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] == '_' || text[i] == '-' || text[i] >= '0' && text[i] <= '9' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z')
	}
	for at := 0; name != ""; at++ {
		i := strings.Index(text[at:], name)
		if i < 0 {
			return false
		}
		at += i
		if !inWord(at-1) && !inWord(at+len(name)) {
			return true
		}
	}
	return false
}
