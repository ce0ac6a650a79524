package knowledge

import (
	"slices"
	"strings"
)

// preparations install or select something on the machine, besides the languages' own Chores.
var preparations = slices.Concat(
	strings.Fields("apt apt-get add-apt-repository brew choco dnf yum apk rustup xcode-select update-alternatives echo export"),
	[]string{"uv pip", "cargo update"},
)

// IsPreparation reports whether a command, given as its words, only gets a machine ready for later steps.
func IsPreparation(words []string) bool {
	if len(words) > 0 && words[0] == "sudo" {
		words = words[1:]
	}
	if len(words) > 2 && words[1] == "-m" {
		words = words[2:]
	}
	return startsWithAny(words, preparations) || IsChore(words)
}
