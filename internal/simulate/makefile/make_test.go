package makefile_test

import (
	_ "embed"
	"os/exec"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/simulate/beside"
)

//go:embed testdata/makefiles.txt
var makefiles string

func needsGNUMake(t *testing.T) {
	if version, _ := exec.CommandContext(t.Context(), "make", "--version").Output(); !strings.HasPrefix(string(version), "GNU Make 4.") {
		t.Skip("GNU make 4 is not installed")
	}
}

func TestChosenMakefilesBesideMake(t *testing.T) {
	needsGNUMake(t)
	beside.Compare(t, beside.Cases(makefiles), 0.9)
}

var grammar = beside.Grammar{
	"CASE": {"<<CALL>>\n-- Makefile --\nall:\nA = a.c\n<<LINE>>\n<<LINE>>\n<<LINE>>\n<<LINE>>\nall: first\n\temit '$(A)' '$(B)' '$(C)'\n\temit \"$$A\" \"$$B\"\nfirst:\n\temit '<<TEXT>>' '$(C)'\n"},
	"CALL": {"make", "make B=given", "B=inherited make", "A=inherited make -e", "C=inherited make first all"},
	"LINE": {
		"<<ASSIGN>>", "<<ASSIGN>>", "<<ASSIGN>>", "export <<ASSIGN>>", "override <<ASSIGN>>", "all: <<ASSIGN>>", "first: <<ASSIGN>>", "export <<NAME>>", "undefine <<NAME>>",
		"<<IF>>\n<<LINE>>\nendif", "<<IF>>\n<<LINE>>\nelse\n<<LINE>>\nendif", "$(eval <<ASSIGN>>)",
	},
	// A name is defined only by earlier names, since make refuses a cycle.
	"ASSIGN": {"A <<OP>> <<WORD>>", "B <<OP>> <<TEXT>>", "C <<OP>> <<TEXT>> $(B)"},
	"OP":     {"=", ":=", "?=", "+="},
	"IF":     {"ifdef <<NAME>>", "ifndef <<NAME>>", "ifeq ($(<<NAME>>),a.c)", "ifneq (<<TEXT>>,)", "ifeq ($(shell unknown 1),no)"},
	"TEXT": {
		"<<WORD>>", "$(A)", "$(A) <<WORD>>", "$(A:.c=.o)", "$(subst .,-,<<TEXT>>)", "$(firstword <<TEXT>>)", "$(if $(filter %.c,$(A)),<<WORD>>,<<TEXT>>)",
		"$(foreach x,$(A),[$(x)])", "$(addprefix v,<<TEXT>>)", "$(shell echo <<TEXT>>)", "$(strip <<TEXT>>)",
	},
	"WORD": {"x", "b.c", "p q", "$(V)", ""},
	"NAME": {"A", "B", "C"},
}

func TestGeneratedMakefilesBesideMake(t *testing.T) {
	needsGNUMake(t)
	beside.Compare(t, beside.Cases(strings.Join(grammar.Texts("CASE", 150, 1), "====\n")), 0.92)
}

var conditionalRules = beside.Grammar{
	"CASE": {"make\n-- Makefile --\nall:\n<<LINE>>\n<<LINE>>\n<<LINE>>\nall:\n\temit all $< / $^\n" +
		"a: c\n\temit a\nb:\n\temit b $+\nc:\n\temit c\nd::\n\temit d\n"},
	"LINE": {"<<RULE>>", "<<IF>>\n<<RULE>>\nendif", "<<IF>>\n<<LINE>>\nelse\n<<RULE>>\nendif"},
	"IF":   {"ifeq ($(shell unknown 1),no)", "ifneq ($(shell unknown 2),no)"},
	"RULE": {"all: a", "all: b", "all: c d", "all: | b", "b: c", "b: a", "d::\n\temit more"},
}

func TestUndecidedPrerequisitesBesideMake(t *testing.T) {
	needsGNUMake(t)
	beside.Compare(t, beside.Cases(strings.Join(conditionalRules.Texts("CASE", 60, 1), "====\n")), 0.8)
}
