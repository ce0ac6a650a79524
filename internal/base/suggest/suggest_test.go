package suggest

import (
	"strings"
	"testing"
)

func TestDistance(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{
		{"node", "NODE", 0}, {"", "", 0}, {"", "go", 2}, {"target", "taget", 1}, {"target", "tagret", 1}, {"os", "so", 1},
		{"target", "tagrets", 3}, {"größe", "grösse", 2}, {strings.Repeat("a", maxLength+1), "a", maxLength},
	} {
		if got, back := Distance(c.a, c.b), Distance(c.b, c.a); got != c.want || back != c.want {
			t.Errorf("Distance(%q, %q) = %d and back %d, want %d", c.a, c.b, got, back, c.want)
		}
	}
}

func TestNearest(t *testing.T) {
	known := []string{"os", "tox", "ruby-version", "sqlite", "python", "cflags", "cxxflags"}
	for name, want := range map[string]string{
		"pyhton": "python", "txo": "tox", "sqlight": "sqlite", "ruby": "ruby-version", "os-name": "os", "cxflags": "cflags",
		"python": "", "go": "", "rub": "", "node": "", "": "",
	} {
		if got := Nearest(name, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestDidYouMean(t *testing.T) {
	if near, far := DidYouMean("jsno", []string{"json"}), DidYouMean("xml", []string{"json"}); near != `; did you mean "json"?` || far != "" {
		t.Errorf("got %q and %q", near, far)
	}
}
