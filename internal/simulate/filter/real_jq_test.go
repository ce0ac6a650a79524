package filter_test

import "testing"

const versionsJSON = `{
  "kubernetes": ["v1.35.8", "v1.33.13", "v1.9.0"],
  "kind": {"1.33": "v0.29.0", "Z": null, "a-b": "q\"\u00e9\n"},
  "include": [{"os": "linux", "go": 1.25, "skip": false}, {"os": "mac", "go": 2, "skip": true}]
}
`

func TestJQ(t *testing.T) {
	b := newBench(t, "jq", "jq-1.")
	b.followed(versionsJSON, `
		jq
		jq -c . in
		jq -r '.kubernetes[]'
		jq -r '.kubernetes[-1], .kind."1.33", .kind["a-b"]'
		jq -r --arg v 1.33 '.kind[$v] // empty'
		jq -c '{include: [.include[] | select(.skip | not) | {os, "v": "go\(.go)"}]}'
		jq -c '.kind | keys, keys_unsorted, length, to_entries[0]'
		jq -r '.kubernetes | map(ltrimstr("v") | split(".")[:2] | join(".")) | @json'
		jq -r '"v" + .kubernetes[-1] + "-" + env.TAG'
		jq -c '[.kubernetes[] as $k | .include[] | . + {k: $k}]'
		jq -c --argjson n 1 '.kubernetes | sort | reverse | .[$n], last'
		jq -e 'all(.include[]; .skip)'
		jq -e '.include | all(.os as $os | ["linux", "mac"] | contains([$os]))'
		jq -e '.include | map(select(.os | IN("bsd", "aix"))) == []'
		jq -e '.include[] | select(.os == "bsd")'
		jq -cs 'map(.kind | has("Z"))' in
		jq -R -s -c 'split("\n")[:-1]' other
		jq -Rs 'split("\n") | map(select(length>0))' other
		jq -nRc '{"only": inputs, "os": "linux"}' other
		jq -Rc 'split(" ")' other`)
	b.generated(10, func() ([]string, string) {
		start := b.pick(".", ".kubernetes", ".include", ".kind", ".kubernetes[]", ".include[]", ".include[].go")
		return []string{"jq", b.pick("-c", "-r", "-ce"), start + " | " + b.jqFilter(2)}, versionsJSON
	})
}

func (b *bench) jqFilter(depth int) string {
	if depth == 0 {
		return b.pick(".", ".", ".os", ".go", ".[]", ".[0]", ".[1:]", ".[-2:1]", "1", `"v"`, `"1."`, "null", "[]", "length", "keys",
			"tostring", "tojson", "not", "sort", "unique", "reverse", "first", "any", "to_entries", "empty",
			`join(",")`, `has("os")`, `split(".")`, `startswith("v1")`, `contains("3")`, `(1, 2)`)
	}
	x, y := b.jqFilter(b.IntN(depth)), b.jqFilter(b.IntN(depth))
	return b.pick(
		x+" | "+y, x+" | "+y, x+", "+y, "["+x+"]", "{a: ("+x+"), b: ("+y+")}", `"<\(`+x+`)\(`+y+`)>"`,
		"("+x+") as $x | [$x, "+y+"]", x+b.pick(" + ", " == ", " != ", " > ", " and ", " or ", " // ")+y,
		b.pick("select", "map", "any", "all", "IN")+"("+x+")",
	)
}
