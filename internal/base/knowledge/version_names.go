package knowledge

import (
	"slices"
	"strings"
)

// versionedWords name a version, or a thing besides the Languages whose releases matrices often list.
var versionedWords = strings.Fields(`ver vers version versions release tag framework toolchain
	alpine ansible cabal cuda dart django ghc julia kube mariadb numpy ocaml perl pypy rails scala swift ubuntu`)

// NamesVersion reports whether a key's name says that its values are versions.
func NamesVersion(key string) bool {
	return Named(key) != nil || HasWord(key, versionedWords...) ||
		slices.ContainsFunc(Languages, func(l *Language) bool { return HasWord(key, l.Words...) })
}
