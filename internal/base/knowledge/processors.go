package knowledge

import (
	"slices"
	"strings"
)

// Processor is a family of processors, as people name it in targets and file names.
type Processor struct {
	Title string
	// Runner is its value of runner.arch, where GitHub has such runners.
	Runner string
	words  []string
}

// Names such as x86 and arm are used loosely, so each counts for the 64-bit family.
var processors = []*Processor{
	{"Intel", "X64", strings.Fields("amd64 x64 x86 intel win64")},
	{"ARM", "ARM64", strings.Fields("arm64 aarch64 arm arm64v8 armv8 m1 silicon")},
	{"32-bit Intel", "", strings.Fields("i386 i586 i686 ia32 m32")},
	{"32-bit ARM", "", strings.Fields("armv6 armv7 armv7l armhf armel arm32 arm32v7")},
	{"PowerPC", "", strings.Fields("ppc64le ppc64 ppc64el powerpc64le powerpc64 powerpc")},
	{"IBM Z", "", strings.Fields("s390x")},
	{"RISC-V", "", strings.Fields("riscv64 riscv64gc riscv")},
}

// ProcessorsIn returns the processors that the words of a text name.
func ProcessorsIn(text string) (named []*Processor) {
	words := Words(strings.ToLower(text))
	for _, p := range processors {
		if slices.ContainsFunc(p.words, func(word string) bool { return slices.Contains(words, word) }) {
			named = append(named, p)
		}
	}
	return named
}

// HintsAtOtherProcessors reports whether a text has a word for building or running on several processors.
func HintsAtOtherProcessors(text string) bool {
	return HasWord(text, strings.Fields("universal universal2 cross qemu lipo zigbuild sysroot multiarch")...)
}

// nativeBuilds make a program for the runner's own processor, unless they are told otherwise.
var nativeBuilds = []string{
	"cc", "c++", "gcc", "g++", "clang", "clang++", "go build", "cargo build", "rustc", "swift build", "cmake --build",
	"ninja", "meson compile", "pyinstaller", "deno compile", "dart compile", "crystal build", "stack build", "cabal build",
}

// IsNativeBuild reports whether a program and its arguments build for the runner's own processor by default.
func IsNativeBuild(command ...string) bool { return startsWithAny(command, nativeBuilds) }

// packers are the programs and actions that name, pack or hand on a finished file.
var packers = strings.Fields(`mv cp mkdir tar zip 7z gzip xz chmod strip ls file sha256sum shasum gh
	actions/upload-artifact softprops/action-gh-release actions/upload-release-asset svenstaro/upload-release-action`)

// IsPacker reports whether a program or an action only names, packs or hands on finished files.
func IsPacker(name string) bool { return slices.Contains(packers, name) }
