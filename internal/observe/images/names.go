package images

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/makefile"
	"github.com/matrixvet/matrixvet/internal/simulate/shell"
)

// names are the words of a text that may name a script or a makefile.
type names struct {
	scripts, dirs []string
	makes         bool
}

var wordBreaks = func() (breaks [256]bool) {
	for _, c := range []byte(" \t\n;|&<>=,`") {
		breaks[c] = true
	}
	return breaks
}()

func namesIn(text string) (n names) {
	previous := ""
	for start, end := 0, 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && !wordBreaks[text[end]]; {
			end++
		}
		word := text[start:end]
		switch {
		case word == "" || word == "\\":
			continue
		case isMake(word):
			n.makes = true
		case previous == "-C" || previous == "--directory" || strings.HasSuffix(previous, "cd") || previous == "pushd":
			n.dirs = append(n.dirs, word)
		case strings.HasPrefix(word, "-C") && len(word) > 2:
			n.dirs = append(n.dirs, word[2:])
		case mayNameScript(word, previous):
			n.scripts = append(n.scripts, word)
		}
		previous = word
	}
	slices.Sort(n.scripts)
	slices.Sort(n.dirs)
	n.scripts, n.dirs = slices.Compact(n.scripts), slices.Compact(n.dirs)
	return n
}

func isMake(word string) bool {
	if last := word[len(word)-1]; last == 'e' {
		before, ok := strings.CutSuffix(word, "make")
		return ok && (before == "" || strings.ContainsAny(before[len(before)-1:], `g/(@+-"'{`))
	}
	return strings.HasSuffix(word, "MAKE)") || strings.HasSuffix(word, "MAKE}") || strings.HasSuffix(word, "MAKE}\"") || word == "$MAKE"
}

func mayNameScript(word, previous string) bool {
	switch previous {
	case "source", ".", "bash", "@bash", "sh", "@sh", "include", "-include", "sinclude", "-f":
		return !strings.Contains(word, ".yaml") && !strings.Contains(word, ".yml") && !strings.Contains(word, "Dockerfile")
	}
	if strings.IndexByte(word, '.') < 0 && strings.IndexByte(word, '/') < 0 {
		return false
	}
	word = strings.TrimRight(word, `"')}`)
	folder, last := path.Split(word)
	switch path.Ext(last) {
	case ".sh", ".bash", ".mk", ".env":
		return !strings.Contains(folder, "://")
	case "":
		return folder != "" && last != "" && !strings.ContainsAny(word, ":@*") && (word[0] != '/' || strings.HasPrefix(word, workspace)) && !strings.Contains(last, "$")
	}
	return strings.HasPrefix(last, "Makefile")
}

// filesNamed returns the files that may be meant by a text that lies in the folder
// home and runs in dir.
func (l *Library) filesNamed(n names, dir, home string) []located {
	const most = 400
	var files []located
	// A path may start at any of these, whatever variable stands before it.
	bases := []string{dir, home, path.Dir(home), "."}
	dirs := []string{dir}
	for _, word := range n.dirs[:min(most, len(n.dirs))] {
		found := l.find(word, bases)
		if len(found) == 0 && n.makes && strings.ContainsAny(word, "$"+value.Hole) {
			found = l.subfolders(dir)
		}
		dirs = append(dirs, found...)
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	dirs = dirs[:min(most, len(dirs))]
	for _, word := range n.scripts[:min(most, len(n.scripts))] {
		found := l.find(word, bases)
		if len(found) == 0 && containsAny(word, ".sh", ".mk") {
			if found = l.find(word, dirs); len(found) == 0 && strings.Contains(word, "$") {
				found = l.find(word, slices.Concat(l.subfolders("."), l.subfolders(home), l.subfolders("hack"), l.subfolders("test")))
			}
		}
		for _, file := range found {
			files = append(files, located{file, dir})
		}
	}
	for i := 0; n.makes && i < len(dirs); i++ {
		for _, name := range makefile.DefaultFiles {
			if file := path.Join(dirs[i], name); l.Repo.Exists(file) {
				files = append(files, located{file, dirs[i]})
			}
		}
	}
	return files
}

func (l *Library) subfolders(dir string) (folders []string) {
	for _, entry := range l.Repo.List(dir) {
		if entry.IsDir() && len(folders) < 100 {
			folders = append(folders, path.Join(dir, entry.Name()))
		}
	}
	return folders
}

var unquote = strings.NewReplacer(`"`, "", "'", "")

// find returns the repository's paths that a word may mean. Variables before its
// last slash are dropped, and those after it match any name.
func (l *Library) find(word string, bases []string) []string {
	word = strings.TrimPrefix(unquote.Replace(strings.TrimLeft(word, "(@+-")), workspace)
	folder, name := path.Split(word)
	if last := strings.LastIndexAny(folder, "$)}"+value.Hole); last >= 0 {
		folder = folder[last+strings.IndexByte(folder[last:], '/'):]
	}
	if first := strings.IndexAny(name, "$"+value.Hole); first >= 0 {
		extension := path.Ext(strings.TrimRight(name[first:], ")}"))
		if rest := name[strings.LastIndexAny(name, ")}")+1:]; first == 0 && len(rest) > len(extension) && !strings.Contains(rest, "$") {
			name = rest // the variable ends in a slash
		} else if name = name[:first] + "*" + extension; name == "*" {
			return nil
		}
	}
	name = strings.TrimRight(name, ")}")
	var found []string
	for i, base := range bases {
		switch dir := path.Join(base, folder); {
		case slices.Contains(bases[:i], base):
		case !strings.Contains(name, "*"):
			if full := path.Join(dir, name); l.Repo.Exists(full) {
				found = append(found, full)
			}
		default:
			for _, entry := range l.Repo.List(dir) {
				if shell.Glob(name, entry.Name()) && mayNameScript("./"+entry.Name(), "") {
					found = append(found, path.Join(dir, entry.Name()))
				}
			}
		}
	}
	return found
}
