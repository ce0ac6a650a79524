package shell_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/simulate/beside"
)

var (
	//go:embed testdata/lines.txt
	lines string
	//go:embed testdata/scripts.txt
	scripts string
)

func TestChosenScriptsBesideBash(t *testing.T) {
	cases := append(beside.Cases(scripts), beside.Case{Script: "# caf\xe9\nx=\xe9t\xe9; emit $x \"$V\""})
	for line := range strings.Lines(lines) {
		cases = append(cases, beside.Case{Script: line})
	}
	beside.Compare(t, cases, 0.76)
}

var grammar = beside.Grammar{
	"SCRIPT": {"a=x.y; b=; c='p q'; echo 0 >f; h() { <<SIMPLE>>; <<SIMPLE>>; }\n<<LINE>>\n<<LINE>>\n<<LINE>>\nemit \"$a\" $b \"$c\"\nemit \"$(cat f)\""},
	"LINE": {
		"<<SIMPLE>>", "<<SIMPLE>>; <<LINE>>", "h <<WORD>>", "if <<TEST>>; then <<LINE>>; else <<LINE>>; fi", "if <<TEST>>; then <<LINE>>; fi",
		"<<TEST>> && <<SIMPLE>>", "<<TEST>> || <<SIMPLE>>", "( <<LINE>> )", "{ <<LINE>>; } | cat", "for i in <<WORD>> 2; do <<LINE>>; done",
		"for i in 1 2; do <<TEST>> && <<LEAVE>>; <<LINE>>; done", "case <<WORD>> in x*) <<LINE>>;; '') <<SIMPLE>>;; *) <<SIMPLE>>;; esac",
		"while read -r <<NAME>>; do <<NAME>>=<<WORD>>; done <f",
	},
	"SIMPLE": {
		"emit <<WORD>> <<WORD>>", "<<NAME>>=<<WORD>>", "<<NAME>>=<<WORD>><<WORD>>", "<<NAME>>+=<<WORD>>", "unset <<NAME>>", "export <<NAME>>",
		"echo <<WORD>> >f", "echo <<WORD>> >>g", "rm -f g", "cp f g", "read -r <<NAME>> <<NAME>> <<< <<WORD>>",
		`<<NAME>>=<<WORD>> bash -c 'emit "$<<NAME>>"'`, "printf -v <<NAME>> %s- <<WORD>>",
	},
	"TEST":  {"ask 1", "ask 2", "! ask 1", `[ -n "$<<NAME>>" ]`, `[ "$<<NAME>>" = x.y ]`, "[[ $<<NAME>> == *.* ]]", "[ -f g ]", "grep -q x f"},
	"LEAVE": {"break", "continue", "exit 0"},
	"WORD": {
		"x", "1.2", "'r s'", "$V", "$<<NAME>>", `"$<<NAME>>"`, `"${<<NAME>>:-d}"`, `"${<<NAME>>-d}"`, `${<<NAME>>:+z}`, `"${<<NAME>>%.*}"`, `"${<<NAME>>#?}"`,
		`"${<<NAME>>//./ }"`, `${#<<NAME>>}`, `"$(cat f)"`, `$(unknown 2)`, `"$(echo <<WORD>>)"`,
	},
	"NAME": {"a", "b", "c"},
}

func TestGeneratedScriptsBesideBash(t *testing.T) {
	var cases []beside.Case
	for _, script := range grammar.Texts("SCRIPT", 150, 1) {
		cases = append(cases, beside.Case{Script: script})
	}
	beside.Compare(t, cases, 0.95)
}
