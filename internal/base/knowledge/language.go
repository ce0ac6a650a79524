// Package knowledge holds what matrixvet knows of the world outside a repository, as plain
// data: a file for each language, and tables of whole names.
package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/version"
)

// Language is a language, or another tool whose releases a project is tested against.
type Language struct {
	// ID is its name in JSON and on the command line. Title is its name in a sentence.
	ID, Title string
	// Words are what matrix keys, inputs and actions call it.
	Words []string

	// SeriesLength is how many numbers name a series: 2 for Python 3.12, and 1 for Node.js 22.
	SeriesLength int
	// Prefixes may stand before one of its own versions, as in go1.22.
	Prefixes []string
	// Implementations have versions of their own, as in pypy3.10 and jruby-9.4.
	Implementations []string
	// Aliases name a moving version, beyond those that most languages have, such as latest and stable.
	Aliases []string
	// Normalize, if set, reads a version's numbers as the language does. It returns none for what is no version of it.
	Normalize func(version.Version) []int
	// Products are its names at endoflife.date. The first has the end dates, and the last the fullest list of series.
	Products []string

	// Setups are the actions that install it.
	Setups []Setup
	// Images are the repositories whose tag starts with its version, without docker.io/library/.
	Images []string
	// VersionFiles pin one version for a folder. ProjectFiles describe a project, and may say which versions it supports.
	VersionFiles, ProjectFiles []string
	// VersionKeys lists, for a JSON or TOML file, the dotted keys in which a setup action looks for the version.
	VersionKeys map[string][]string
	// Extensions are those of its source files.
	Extensions []string
	// Manifests are where a project promises versions.
	Manifests []Manifest

	// Programs run under its version.
	Programs []string
	// Wrappers are those of them that a project commits as scripts, which only fetch and start the real program.
	Wrappers []string
	// Tests are the commands that test a project: a program, and the operands that it starts with.
	Tests []string
	// TestsByDefault are the programs whose default task is, by custom, the tests.
	TestsByDefault []string
	// OwnVersionActions may test a project under versions that they fetch themselves.
	OwnVersionActions []string
	// Chores are the commands that only install or ask, written in the same way.
	Chores []string
	// RunsOn is the ID of another language whose version its programs use too.
	RunsOn string

	// Plugins are its names in mise and asdf, if not its ID. mise prefers the first, and asdf knows only the last.
	Plugins []string
	// Switchers are the programs that put another version of it on PATH.
	Switchers []string
	// ChosenBy is a regular expression for unread code that may choose its version in other ways.
	ChosenBy string
	// InstalledIn is a regular expression for a folder that may hold it. By default, that is one named by its Words.
	InstalledIn string
}

// Setup is an action that installs a language.
type Setup struct {
	// Action is in lower case, without a ref.
	Action string
	// Input takes the version, and FileInput the name of a file that holds it.
	Input, FileInput string
	// DefaultFiles are read, in order, where neither input is given. Input may name one of them too.
	DefaultFiles []string
	// FolderInput names the folder that holds those files.
	FolderInput string
	// Required means that it fails where it finds no version.
	Required bool
	// Default is the version that it installs where no file has one, or "" for none.
	Default string
	// Variables stand in for an Input that is not given.
	Variables []string
	// Lookalikes are its other inputs whose names could be taken for a misspelt Input.
	Lookalikes []string
	// Lines means that Input takes a version on each line, of which the last becomes the active one.
	Lines bool
	// Switch is an input that, if false, installs the version without making it the active one.
	Switch string
}

// Languages lists every language, in the order of their IDs.
var Languages []*Language

var (
	byProgram = map[string]*Language{}
	// byName has each of the Words with each of the versionWords.
	byName = map[string]*Language{}
	// byCommand lists the languages that have a test or a chore which starts with a program.
	byCommand = map[string][]*Language{}
)

// register lets a language's file be the only one that names it.
func register(l Language) *Language {
	at, _ := slices.BinarySearchFunc(Languages, l.ID, func(other *Language, id string) int {
		return strings.Compare(other.ID, id)
	})
	Languages = slices.Insert(Languages, at, &l)
	for _, program := range l.Programs {
		byProgram[program] = &l
	}
	for _, word := range l.Words {
		for _, ending := range versionWords {
			byName[word+ending] = &l
		}
	}
	for _, command := range slices.Concat(l.Tests, l.Chores) {
		program, _, _ := strings.Cut(command, " ")
		if !slices.Contains(byCommand[program], &l) {
			byCommand[program] = append(byCommand[program], &l)
		}
	}
	return &l
}

func find(matches func(*Language) bool) *Language {
	if at := slices.IndexFunc(Languages, matches); at >= 0 {
		return Languages[at]
	}
	return nil
}

// ByID returns a language, or nil.
func ByID(id string) *Language {
	return find(func(l *Language) bool { return l.ID == id })
}

// Title returns the title of the language with an ID, or else the ID itself.
func Title(id string) string {
	if l := ByID(id); l != nil {
		return l.Title
	}
	return id
}

// versionWords may follow a language's word in the name of a key or an input.
var versionWords = []string{"", "version", "versions", "ver", "toolchain", "channel"}

// Named returns the language whose version a name such as python_version or nodeVersion stands for, or nil.
func Named(name string) *Language { return byName[strings.Join(Words(name), "")] }

// OfProgram returns the language that a program runs under, or nil.
func OfProgram(program string) *Language {
	return byProgram[program]
}

// IsWrapper reports whether a script's name is among the Wrappers of a language.
func IsWrapper(name string) bool {
	l := OfProgram(name)
	return l != nil && slices.Contains(l.Wrappers, name)
}

// SetupBy returns how an action installs the language.
func (l *Language) SetupBy(action string) (Setup, bool) {
	for _, setup := range l.Setups {
		if setup.Action == action {
			return setup, true
		}
	}
	return Setup{}, false
}

// PluginNames returns what mise and asdf call the language.
func (l *Language) PluginNames() []string {
	if l.Plugins == nil {
		return []string{l.ID}
	}
	return l.Plugins
}

// OfSourceFile returns the language that a file is written in, or nil.
func OfSourceFile(name string) *Language {
	return find(func(l *Language) bool { return slices.Contains(l.Extensions, path.Ext(name)) })
}

// IsSetupAction reports whether an action installs a language.
func IsSetupAction(action string) bool {
	return slices.ContainsFunc(Languages, func(l *Language) bool {
		_, installs := l.SetupBy(action)
		return installs
	})
}

// OfVersionInput returns the language whose version an action takes in an input, or nil.
func OfVersionInput(action, input string) *Language {
	return find(func(l *Language) bool {
		setup, installs := l.SetupBy(action)
		return installs && strings.EqualFold(setup.Input, input)
	})
}

// IsTest reports whether a program and its operands, without options, make one of the language's Tests.
func (l *Language) IsTest(command ...string) bool { return startsWithAny(command, l.Tests) }

// IsChore reports whether they make one of its Chores.
func (l *Language) IsChore(command ...string) bool { return startsWithAny(command, l.Chores) }

// TestedBy returns the language of which a program and its operands make one of the Tests, or nil.
func TestedBy(command []string) *Language {
	for _, l := range byCommand[command[0]] {
		if l.IsTest(command...) {
			return l
		}
	}
	return nil
}

// IsChore reports whether a program and its operands make one of the Chores of any language.
func IsChore(command []string) bool {
	hasIt := func(l *Language) bool { return l.IsChore(command...) }
	return len(command) > 0 && slices.ContainsFunc(byCommand[command[0]], hasIt)
}

func startsWithAny(command, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return startsWith(command, start) })
}

func startsWith(command []string, start string) bool {
	for _, word := range command {
		rest, found := strings.CutPrefix(start, word)
		if !found || rest != "" && rest[0] != ' ' {
			return false
		}
		if rest == "" {
			return true
		}
		start = rest[1:]
	}
	return false
}

// commands returns a program with each of some verbs.
func commands(program, verbs string) (list []string) {
	for verb := range strings.FieldsSeq(verbs) {
		list = append(list, program+" "+verb)
	}
	return list
}
