package version

import (
	"reflect"
	"testing"
)

func parsed(t *testing.T, text string) Version {
	t.Helper()
	v, ok := Parse(text)
	if !ok {
		t.Fatalf("%q is no version", text)
	}
	return v
}

func TestParse(t *testing.T) {
	for _, want := range []Version{
		{Text: "v1.33.1", Prefix: "v", Numbers: []int{1, 33, 1}},
		{Text: "17.9-alpine", Numbers: []int{17, 9}, Variant: "-alpine"},
		{Text: "1.34.x", Numbers: []int{1, 34}, Wildcard: true},
		{Text: "V8.*-rc.1", Prefix: "V", Numbers: []int{8}, Wildcard: true, Variant: "-rc.1"},
		{Text: "3.14t", Numbers: []int{3, 14}, Variant: "t"},
		{Text: "22.04.", Numbers: []int{22, 4}, Variant: "."},
	} {
		if got := parsed(t, want.Text); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	for _, text := range []string{"", "v", "latest", ".5", "pypy3.11", "1.12345678901"} {
		if v, ok := Parse(text); ok {
			t.Errorf("%q gives %+v", text, v)
		}
	}
}

func TestOrderAndDistance(t *testing.T) {
	for _, c := range []struct {
		a, b            string
		order, distance int
	}{
		{"1.9", "1.10", -1, 1}, {"v1.33.4", "1.33.4-rc", 0, 0}, {"1.33.9", "1.33.10", -1, 0}, {"16.2", "16", 1, 0}, {"3.0", "2.0", 1, 1000},
	} {
		a, b := parsed(t, c.a), parsed(t, c.b)
		if a.Compare(b) != c.order || a.Distance(b) != c.distance || a.AtLeast(b.Numbers...) != (c.order >= 0) {
			t.Errorf("%s and %s: order %d, distance %d, at least %v", c.a, c.b, a.Compare(b), a.Distance(b), a.AtLeast(b.Numbers...))
		}
	}
}

func TestSeries(t *testing.T) {
	if v := parsed(t, "1.33.4"); !v.Within([]int{1, 33}) || v.Within([]int{1, 3}) || v.Within([]int{1, 33, 4, 0}) {
		t.Error("1.33.4 is within 1.33 alone")
	}
	for tag, want := range map[string]string{"v1.33.4": "1.33", "16": "", "latest": ""} {
		if got := MinorOf(tag); got != want {
			t.Errorf("MinorOf(%q) = %q, want %q", tag, got, want)
		}
	}
}

func TestNewestPatch(t *testing.T) {
	tags := []string{"v1.33.9", "v1.33.10", "v1.33.11-rc.0", "v1.33", "v1.34.0", "latest"}
	for minor, want := range map[string]string{"1.33": "v1.33.10", "1.3": "", "1.35": ""} {
		if got, found := NewestPatch(minor, tags); got.Text != want || found != (want != "") {
			t.Errorf("NewestPatch(%q) = %q, %v; want %q", minor, got.Text, found, want)
		}
	}
}
