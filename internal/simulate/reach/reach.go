// Package reach works out what some steps can get to, without following them: the scripts and
// makefiles that their words name, the targets and variables that those name, and so on. It errs
// towards too much. Words are not told apart by their file, nor a program from an argument.
package reach

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Library holds the words of one repository's files. It is safe for concurrent use, and its zero value is ready.
type Library struct {
	files memo.Table[*source.File, *code]
}

// Reach is all that some code can get to. It is immutable.
type Reach struct {
	words words
	files map[*source.File]bool
	// beyond holds the folders, files, targets and variables that one more word would bring in.
	beyond map[string][]lead
	// entries holds the name of everything in the folders that are reached.
	entries map[string]bool
}

// lead is a path in the repository, or else the words of a definition.
type lead struct {
	path  string
	words words
}

// Of returns what some scripts, which run with -e, can get to from the root of a repository. It returns nil if that is
// a word which ends the search, or any folder, or too many files.
func (l *Library) Of(repository world.Tree, texts []string, ends func(word string) bool) *Reach {
	s := &search{library: l, repository: repository, ends: ends, Reach: &Reach{
		words: words{}, files: map[*source.File]bool{}, beyond: map[string][]lead{}, entries: map[string]bool{},
	}}
	start := words{}
	for _, text := range texts {
		start.addScript(text, 0, beforeAnd)
	}
	s.queue = []lead{{words: start}, {path: "."}}
	for len(s.queue) > 0 && !s.ended {
		s.followAll()
		s.matchLoosely()
	}
	if s.ended {
		return nil
	}
	return s.Reach
}

// Names reports whether the code has a word.
func (r *Reach) Names(word string) bool { return r.words[word]&named != 0 }

// SteersBy reports whether the code may compare a variable, or pick a folder or a target by it.
func (r *Reach) SteersBy(variable string) bool { return r.words[variable]&steers != 0 }

// Assigns reports whether a makefile sets a variable whatever the environment says.
func (r *Reach) Assigns(variable string) bool { return r.words[variable]&assigned != 0 }

// Holds reports whether a script or a makefile is among those that are reached.
func (r *Reach) Holds(file *source.File) bool { return r.files[file] }

// Sees reports whether one of the folders that are reached has an entry whose name matches a pattern.
func (r *Reach) Sees(pattern string) bool {
	if !strings.Contains(pattern, "*") {
		return r.entries[pattern]
	}
	ending := pattern[strings.LastIndexAny(pattern, "*?]")+1:]
	for name := range r.entries {
		if !strings.HasSuffix(name, ending) {
			continue
		}
		if matches, _ := path.Match(pattern, name); matches {
			return true
		}
	}
	return false
}

// Covers reports whether a value that the code is given would lead to nothing more, and has no word that matters.
func (r *Reach) Covers(text string, matters func(word string) bool) bool {
	own := words{}
	own.addLine(text, 0)
	for word := range own {
		if len(r.beyond[word]) > 0 || matters(word) {
			return false
		}
	}
	return true
}

// Any reports whether one of the code's words passes a test.
func (r *Reach) Any(test func(word string) bool) bool { return r.anyAs(named, test) }

// AnyUnchecked is Any for the words of the commands whose failure a shell may forget.
func (r *Reach) AnyUnchecked(test func(word string) bool) bool { return r.anyAs(unchecked, test) }

func (r *Reach) anyAs(wanted role, test func(word string) bool) bool {
	for word, how := range r.words {
		if how&wanted != 0 && test(word) {
			return true
		}
	}
	return false
}

type search struct {
	*Reach
	library    *Library
	repository world.Tree
	ends       func(word string) bool
	ended      bool
	queue      []lead
	// data holds the files that are named and are no scripts. Each counts once it is included.
	data    []string
	visited int
}

func (s *search) followAll() {
	for len(s.queue) > 0 && !s.ended {
		next := s.queue[0]
		s.queue = s.queue[1:]
		if next.path == "" {
			s.addWords(next.words)
		} else {
			s.visit(next.path)
		}
	}
}

func (s *search) addWords(more words) {
	for word, how := range more {
		earlier := s.words[word]
		if earlier|how == earlier {
			continue
		}
		s.words[word] = earlier | how
		if how&named != 0 {
			s.ended = s.ended || word == anyFolder || s.ends(word)
			s.take(word)
		} else if how&leads != 0 {
			s.takePaths(word)
		}
	}
}

func (s *search) take(name string) {
	s.queue = append(s.queue, s.beyond[name]...)
	delete(s.beyond, name)
}

// takePaths is take for a folder's name, which names no target or variable.
func (s *search) takePaths(name string) {
	if s.beyond[name] == nil {
		return
	}
	s.beyond[name] = slices.DeleteFunc(s.beyond[name], func(l lead) bool {
		if l.path != "" {
			s.queue = append(s.queue, l)
		}
		return l.path != ""
	})
}

// offer notes something that counts once its name does.
func (s *search) offer(name string, l lead) {
	if s.Names(name) || l.path != "" && s.words[name]&leads != 0 {
		s.queue = append(s.queue, l)
	} else {
		s.beyond[name] = append(s.beyond[name], l)
	}
}

func (s *search) visit(name string) {
	s.visited++
	s.ended = s.ended || s.visited > limit.ReachedPaths.Max
	switch kind := s.repository.Kind(name); {
	case kind == world.Folder:
		for _, entry := range s.repository.List(name) {
			s.entries[entry] = true
			s.offer(entry, lead{path: path.Join(name, entry)})
		}
	case kind != world.Regular:
	case describesImage(path.Base(name)):
		s.read(name, true)
	case path.Ext(name) == "" || world.IsScript(name, ""):
		s.read(name, false)
	default:
		s.data = append(s.data, name)
	}
}

func (s *search) read(name string, isIncluded bool) {
	file, err := s.repository.Open(name)
	if err != nil || s.files[file] {
		return
	}
	if !isIncluded && !world.IsScript(name, file.Text) {
		s.data = append(s.data, name)
		return
	}
	s.files[file] = true
	c := s.library.files.Get(file, func() *code { return readCode(file) })
	s.queue = append(s.queue, lead{words: c.always})
	for name, definitions := range c.definitions {
		for _, own := range definitions {
			s.offer(name, lead{words: own})
		}
	}
}

// matchLoosely takes what is reached without being named in full.
func (s *search) matchLoosely() {
	if s.Names("make") || s.Names("gmake") || s.Names("MAKE") {
		for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
			s.take(name)
		}
	}
	s.data = slices.DeleteFunc(s.data, func(name string) bool {
		isIncluded := s.words[path.Base(name)]&included != 0
		if isIncluded {
			s.read(name, true)
		}
		return isIncluded
	})
	namesEngine := s.Names("docker") || s.Names("docker-compose") || s.Names("podman") || s.Names("buildah")
	for name := range s.beyond {
		if s.hasEndOf(name) || namesEngine && describesImage(name) {
			s.take(name)
		}
	}
}

// describesImage reports whether a file is one that docker may read without being told its name.
func describesImage(name string) bool {
	return strings.Contains(name, "ockerfile") || name == "Containerfile" ||
		strings.Contains(name, "compose.") && source.IsYAMLName(name)
}

// hasEndOf reports whether a name may be computed from a start or an end that the code has.
func (s *search) hasEndOf(name string) bool {
	for i := 1; i < len(name)-1; i++ {
		isJoint := name[i] == '-' || name[i] == '_' || name[i] == '.'
		if isJoint && (s.words[name[:i+1]]&prefix != 0 || s.words[name[i:]]&suffix != 0) {
			return true
		}
	}
	return false
}
