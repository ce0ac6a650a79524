package trace

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/limit"
	"github.com/matrixvet/matrixvet/internal/shell"
	"github.com/matrixvet/matrixvet/internal/value"
)

// reach is what a script might do, judged from the words in it and in the files
// that it names. It errs on the side of too much, and is far cheaper than
// following the script, which most jobs never need.
type reach uint8

const (
	// anything is in every script's reach.
	anything reach = 1 << iota
	startsCluster
	usesKind
	runsImage
	makesImage
	setsVariables
	writesFiles

	everything = ^reach(0)
)

var reachWords = []struct {
	reach reach
	words []string
}{
	{startsCluster, []string{"kindest", "create cluster", "kind create"}},
	{usesKind, []string{"node-image", " load ", "/kind", "kind.sigs"}},
	{makesImage, append([]string{"podman", "nerdctl", "container", "crane", "skopeo", "regctl", "oras ", "ko ", " push ", " tag ", " login "}, buildWords...)},
	{setsVariables, []string{"github_env", "github_output"}},
	{writesFiles, []string{">", "tee ", "sed ", "yq", "cp ", "mv ", "curl", "wget", ".yaml", ".yml"}},
}

func wordsReach(text string) reach {
	text = strings.ToLower(text)
	found := anything
	for _, group := range reachWords {
		if containsAny(text, group.words...) {
			found |= group.reach
		}
	}
	if strings.Contains(text, "k3d") || containsAny(text, " run ", " pull ", "r create ") && containsAny(text, "docker", "podman", "nerdctl", "container", "engine", "runtime") {
		found |= runsImage
	}
	return found
}

// located is a script or a file's path, with the repository folder it runs in.
type located struct{ text, dir string }

// scan is what one text does itself, and the files that it names.
type scan struct {
	reach reach
	files []located
}

// reachOf returns the reach of a script that runs in a folder of the runner.
func (r *run) reachOf(script, dir string) reach {
	inside, ok := r.inRepo(dir)
	if !ok {
		return everything
	}
	r.Budget.Spend(len(script) / 256)
	return r.reaches.Get(located{script, inside}, func() reach {
		own := r.scanText(script, inside, inside)
		seen := map[located]bool{}
		for queue := own.files; len(queue) > 0 && own.reach != everything; queue = queue[1:] {
			if next := queue[0]; !seen[next] {
				seen[next] = true
				s := r.scans.Get(next, func() scan { return r.scanFile(next) })
				own.reach, queue = own.reach|s.reach, append(queue, s.files...)
			}
			if len(seen) > limit.FilesFollowed.Max {
				return everything
			}
		}
		return own.reach
	})
}

func (l *Library) scanFile(f located) scan {
	file, err := l.Repo.File(f.text)
	switch {
	case err != nil || strings.IndexByte(file.Text, 0) >= 0:
		return scan{}
	case len(file.Text) > limit.ScriptSize.Max:
		return scan{reach: everything}
	}
	var code strings.Builder
	code.Grow(len(file.Text))
	for line := range strings.Lines(file.Text) {
		if !strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
			code.WriteString(line)
		}
	}
	return l.scanText(code.String(), f.dir, path.Dir(f.text))
}

var wordBreaks = func() (breaks [256]bool) {
	for _, c := range []byte(" \t\n;|&<>=,`") {
		breaks[c] = true
	}
	return breaks
}()

// scanText looks through a text that lies in the folder home and runs in dir.
func (l *Library) scanText(text, dir, home string) scan {
	s := scan{reach: wordsReach(text)}
	// A path may start at any of these, whatever variable stands before it.
	bases := []string{dir, home, path.Dir(home), "."}
	dirs := []string{dir}
	var names []string
	makes, previous := false, ""
	for start, end := 0, 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && !wordBreaks[text[end]]; {
			end++
		}
		if start == end {
			continue
		}
		word := text[start:end]
		switch bare := strings.Trim(word, `"'()@+-{}$`); {
		case bare == "make" || bare == "MAKE" || bare == "gmake" || strings.HasSuffix(bare, "/make") || strings.HasSuffix(bare, "(make"):
			makes = true
		case previous == "cd" || previous == "pushd" || previous == "C" || previous == "directory" || strings.HasPrefix(word, "-C") && len(word) > 2:
			found := l.find(strings.TrimPrefix(word, "-C"), bases)
			if dirs = append(dirs, found...); len(found) == 0 && previous == "C" && makes {
				return scan{reach: everything}
			}
		case mayNameScript(bare, previous):
			names = append(names, word)
		}
		previous = strings.TrimLeft(word[strings.LastIndexByte(word, '(')+1:], `"'@-{`)
	}
	const most = 400
	if slices.Sort(names); len(slices.Compact(slices.Clone(names))) > most || len(dirs) > most {
		return scan{reach: everything}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	for _, name := range slices.Compact(names) {
		found := l.find(name, slices.Concat(bases, dirs))
		if extension := path.Ext(strings.TrimRight(name, `"')`)); len(found) == 0 && (extension == ".sh" || extension == ".mk") && mayBeOwn(name) {
			return scan{reach: everything}
		}
		for _, file := range found {
			s.files = append(s.files, located{file, dir})
		}
	}
	for i := 0; makes && i < len(dirs); i++ {
		for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
			if file := path.Join(dirs[i], name); l.Repo.Exists(file) {
				s.files = append(s.files, located{file, dirs[i]})
			}
		}
	}
	return s
}

// mayBeOwn reports whether a script that we did not find may yet be the
// repository's, or one that the job writes.
func mayBeOwn(name string) bool {
	return !strings.Contains(name, "://") && !strings.Contains(name, "*")
}

func mayNameScript(word, previous string) bool {
	switch previous {
	case "source", ".", "bash", "sh", "include", "sinclude", "f":
		return !strings.HasSuffix(word, ".yaml") && !strings.HasSuffix(word, ".yml")
	}
	last := word[strings.LastIndexByte(word, '/')+1:]
	extension := path.Ext(last)
	return extension == ".sh" || extension == ".bash" || extension == ".mk" || extension == ".env" || strings.HasPrefix(last, "Makefile") ||
		extension == "" && len(last) < len(word) && last != "" && !strings.Contains(word, ":")
}

var unquote = strings.NewReplacer(`"`, "", "'", "")

// find returns the repository's paths that a word may mean. Variables before its
// last slash are dropped, and those after it match any name.
func (l *Library) find(word string, bases []string) []string {
	word = unquote.Replace(strings.TrimLeft(word, "(@+-"))
	word = strings.TrimPrefix(word, workspace)
	folder, name := path.Split(word)
	if last := strings.LastIndexAny(folder, "$)}"+value.Hole); last >= 0 {
		folder = folder[last+strings.IndexByte(folder[last:], '/'):]
	}
	if first := strings.IndexAny(name, "$"+value.Hole); first >= 0 {
		if name = name[:first] + "*" + path.Ext(strings.TrimRight(name[first:], ")}")); name == "*" && folder == "" {
			return nil
		}
	}
	name = strings.TrimRight(name, ")}")
	var found []string
	for i, base := range bases {
		dir := path.Join(base, folder)
		switch {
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
