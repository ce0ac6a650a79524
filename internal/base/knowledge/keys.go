package knowledge

import (
	"slices"
	"strings"
)

// counterWords name a list whose jobs are meant to be alike: repeats of one job, or workers on one queue.
var counterWords = strings.Fields(`attempt attempts repeat repeats repetition iteration iterations iter retry retries rerun
	replica replicas worker workers try copy copies dummy`)

// machineWords name such a list only where its values are numbered.
var machineWords = strings.Fields("instance instances container containers machine machines agent agents run runs n i id index")

// numberWords may follow another word without changing what a key is about, as in run_number.
var numberWords = strings.Fields("id index idx number num no nr count")

// partWords name a list that splits the work, so that each job must get its number.
var partWords = strings.Fields("shard shards group groups partition partitions split splits chunk chunks part parts slice batch")

// subjectOf returns the word that says what a key is about: its last, but for one such as id.
func subjectOf(key string) string {
	words := Words(key)
	for len(words) > 1 && slices.Contains(numberWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// NamesCounter reports whether a matrix key counts attempts or workers.
func NamesCounter(key string) bool {
	subject := subjectOf(key)
	return subject == "" || slices.Contains(counterWords, subject)
}

// NamesMachine reports whether a matrix key may number machines or runs that are alike.
func NamesMachine(key string) bool { return slices.Contains(machineWords, subjectOf(key)) }

// NamesPart reports whether a matrix key numbers the parts of some work.
func NamesPart(key string) bool { return slices.Contains(partWords, subjectOf(key)) }

var noteWords = strings.Fields("name jobname label title desc description note notes comment why reason id build job")

// NamesNote reports whether a matrix key is one that describes an entry to its reader.
func NamesNote(key string) bool {
	words := Words(key)
	return len(words) > 0 && slices.Contains(noteWords, words[len(words)-1])
}

var optionWords = strings.Fields(`flags flag args arg arguments opts opt options option params param
	cflags cxxflags cppflags ldflags lflags rustflags goflags makeflags`)

// NamesOptions reports whether a matrix key holds further options of a command.
func NamesOptions(key string) bool {
	words := Words(strings.TrimRight(key, "0123456789"))
	return len(words) > 0 && (slices.Contains(optionWords, words[len(words)-1]) || words[0] == "extra")
}

var additionWords = strings.Fields(`suffix prefix postfix ext extension feature features extra extras sudo wrapper
	defines marker markers`)

// NamesAddition reports whether a matrix key only adds something, so that a job can do without it.
func NamesAddition(key string) bool {
	words := Words(key)
	if len(words) == 0 {
		return false
	}
	return NamesOptions(key) || slices.Contains(additionWords, words[len(words)-1]) ||
		words[0] == "additional" || words[0] == "optional"
}

// NamesPackages reports whether a matrix key lists packages of the system to install.
func NamesPackages(key string) bool { return HasWord(key, "packages", "pkgs") }

var plainValues = strings.Fields("default none no off false host native system plain base standard normal vanilla regular")

// IsPlainValue reports whether a matrix value stands for the job without any addition.
func IsPlainValue(text string) bool {
	return text == "" || slices.Contains(plainValues, strings.ToLower(text))
}

var failureFlags = strings.Fields(`experimental allowfailure allowfailures allowedfailure allowedtofail allowfail allowtofail
	canfail mayfail continueonerror ignorefailure ignorefailures ignoreerrors unstable`)

// NamesFailureFlag reports whether a matrix key marks the jobs that may fail.
func NamesFailureFlag(key string) bool {
	return slices.Contains(failureFlags, strings.TrimPrefix(strings.Join(Words(key), ""), "is"))
}

var channels = strings.Fields("stable beta nightly latest lts current oldstable head tip dev master main canary pre")

// IsChannel reports whether a text names a line of releases, and not one release.
func IsChannel(text string) bool {
	words := Words(text)
	return len(words) > 0 && slices.Contains(channels, words[0])
}

// IsVersionInput reports whether an input of an action, which is in lower case, asks for a version.
func IsVersionInput(action, input string) bool {
	words := Words(input)
	if len(words) == 0 || IsLabelInput(action, input) {
		return false
	}
	return slices.Contains([]string{"version", "toolchain", "channel", "sdk"}, words[len(words)-1]) ||
		OfVersionInput(action, input) != nil || Named(input) != nil
}

// choosingInputs lists, by action, the inputs besides its version that choose what it installs.
// The names are those of each action's action.yml.
var choosingInputs = map[string][]string{
	"actions/setup-python":                   {"architecture"},
	"actions/setup-node":                     {"architecture"},
	"actions/setup-go":                       {"architecture"},
	"actions/setup-java":                     {"architecture", "distribution"},
	"ruby/setup-ruby":                        {"bundler", "rubygems"},
	"shivammathur/setup-php":                 {"extensions", "ini-values"},
	"ramsey/composer-install":                {"dependency-versions", "composer-options"},
	"dtolnay/rust-toolchain":                 {"components"},
	"actions-rust-lang/setup-rust-toolchain": {"components", "rustflags"},
}

// ChoosingInputs returns the inputs of a well-known action that choose what it installs.
func ChoosingInputs(action string) []string { return choosingInputs[action] }
