package value

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

func file(text string) Text { return OfFile(source.NewFile("f", "f", text)) }

func places(t Text) string {
	var written []string
	for p := range t.Parts() {
		written = append(written, p.At.Text())
	}
	return strings.Join(written, "|")
}

func TestSlicesKeepTheirPlaces(t *testing.T) {
	joined := Concat(file("--image node:").From(8), file("k8s: v1.2.3").From(5))
	if got := places(joined.Slice(2, 9)); got != "de:|v1.2" {
		t.Errorf("got %q", got)
	}
}

func TestAnEmptyValueSurvivesAtTheEdgeOfASlice(t *testing.T) {
	empty := Plain("").Marked(func(o *Origin) { o.Key = "k8s" })
	if key := Concat(file("a node:"), empty, file(" b")).Fields()[1].Key(); key != "k8s" {
		t.Errorf("got key %q", key)
	}
}

func TestJSONKeepsOrderAndPlaces(t *testing.T) {
	v, err := FromJSON(file(`{"b": ["x", 3.10], "a": null}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := v.JSON("").String(); got != `{"b":["x",3.1],"a":null}` {
		t.Errorf("got %s", got)
	}
	if got := v.Get("B").Items[1].Where().Text(); got != "3.10" {
		t.Errorf("the number is placed at %q", got)
	}
}

func TestGrowthEndsInAnUnknown(t *testing.T) {
	text := Plain("x")
	for !text.Overflowed() {
		text = Concat(text, text)
	}
	if text.Known() {
		t.Error("text past the limit is still known")
	}
}

func TestPartlyKnownTextCompares(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want Truth
	}{{"a", "a", Yes}, {"a" + Hole, "ab", Maybe}, {"a" + Hole, "b", No}, {Hole + "x", Hole + "y", No}, {Hole, "", Maybe}, {"a" + Hole, "", No}} {
		if got := SameText(c.a, c.b); got != c.want {
			t.Errorf("%q and %q: got %v, want %v", c.a, c.b, got, c.want)
		}
	}
}

func TestOnlySharedUnknownsHaveAnIdentity(t *testing.T) {
	if _, ok := Concat(Plain("a-"), Shared("github.ref").Text).Identity(); !ok {
		t.Error("a name built from github.ref has no identity")
	}
	if _, ok := Concat(Plain("a-"), UnknownText()).Identity(); ok {
		t.Error("a command's output has an identity")
	}
}
