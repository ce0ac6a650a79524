package safe

import (
	"strings"
	"testing"
)

func TestUsersTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"v1.33 テスト é":       "v1.33 テスト é",
		"a\x1b[31m\nb":      `a\x1b[31m\nb`,
		"a\u202eb\u2028":    `a\u202eb\u2028`,
		"caf\xe9":           `caf\ufffd`,
		"see ##[error]x":    `see ##\[error]x`,
		"  ::warning::x":    `  \::warning::x`,
		"std::vector stays": "std::vector stays",
	} {
		if got := Line(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if got := Lines("a\tb\r\n::error::c\n"); got != "a\tb\n\\::error::c\n" {
		t.Errorf("got %q", got)
	}
}

func TestAPatchIsFencedOnlyIfItHoldsACommand(t *testing.T) {
	if plain := "-a\r\n+b::c\r\n"; Verbatim(plain) != plain {
		t.Errorf("got %q", Verbatim(plain))
	}
	for _, patch := range []string{" ::error::x\n", "+a\r::error::x\n", "+##[error]x\n"} {
		first, rest, _ := strings.Cut(Verbatim(patch), "\n")
		if token, fenced := strings.CutPrefix(first, "::stop-commands::"); !fenced || rest != patch+"::"+token+"::\n" {
			t.Errorf("%q gives %q", patch, Verbatim(patch))
		}
	}
}
