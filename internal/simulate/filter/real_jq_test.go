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
		jq -S --tab .kind
		jq -r '.kubernetes[]'
		jq -rj '.kubernetes[-1], .kind."1.33", .kind["a-b"]'
		jq -r --arg v 1.33 '.kind[$v] // empty'
		jq -c '{include: [.include[] | select(.skip | not) | {os, "v": "go\(.go)"}]}'
		jq -c '.kind | keys, keys_unsorted, length, to_entries[0]'
		jq -r '.kubernetes | map(ltrimstr("v") | split(".")[:2] | join(".")) | @json'
		jq -r '.kubernetes | sort_by(.[1:] | split(".") | map(tonumber)) | last'
		jq -c 'def parts: .[1:] | split(".") | map(tonumber); .kubernetes | max_by(parts)'
		jq -c '[.kubernetes[] as $k | .include[] | . + {$k}]'
		jq -c '.kind.new = env.TAG | .kubernetes += [$ENV.NAME] | del(.include[0], .kind.Z)'
		jq -c '(.include[] | select(.os == "mac")).go |= . + 1'
		jq -c --argjson n 3 '[range(1; $n + 1)] | map(tostring)'
		jq -c 'reduce .include[] as $i ({}; .[$i.os] = $i.go) | with_entries(.key |= ascii_upcase)'
		jq -r '.include[] | [.os, .go] | @tsv, @csv, @sh'
		jq -r '.kubernetes[] | select(test("^v1\\.3")) | sub("^v"; "") | gsub("\\."; "-")'
		jq -r 'if .x then 1 elif .kind | has("Z") then "z" else 3 end # why'
		jq -e 'all(.include[]; .skip)'
		jq -e '.kubernetes | index("v1.9.0")'
		jq -e '.kubernetes | contains(["v1.35"])'
		jq -e '.include[] | select(.os == "bsd")'
		jq -cs 'map(.kind | type)' in in
		jq -nc --slurpfile f in --rawfile o other '[$f[0].kind.Z, $o]'
		jq -R -s -c 'split("\n")[:-1]' other
		jq -Rnc '[inputs]' other
		jq -Rc 'split(" ")' other`)
	b.generated(20, func() ([]string, string) {
		return []string{"jq", b.pick("-c", "-r", "-ce", "-S"), b.pick(".", ".kubernetes", ".include", ".kind", ".kubernetes[]", ".include[]", ".include[].go") + " | " + b.jqFilter(2)}, versionsJSON
	})
}

func (b *bench) jqFilter(depth int) string {
	if depth == 0 {
		return b.pick(".", ".", ".os", ".go?", ".[]?", ".[0]", ".[1:]", ".[-2:1]", "1", `"v"`, `"1."`, "null", "[]", "{}", "length", "keys", "type", "tostring",
			"tojson", "not", "add", "sort", "unique", "reverse", "flatten", "min", "max", "first", "any", "to_entries", "empty", "values", "..", "floor",
			`join(",")`, `has("os")`, `split(".")`, `startswith("v1")`, `endswith("0")`, `rtrimstr(".0")`, `contains("3")`, `test("3+")`, `(1, 2)`)
	}
	x, y := b.jqFilter(b.IntN(depth)), b.jqFilter(b.IntN(depth))
	return b.pick(
		x+" | "+y, x+" | "+y, x+", "+y, "["+x+"]", "{a: ("+x+"), b: ("+y+")}", `"<\(`+x+`)\(`+y+`)>"`, "("+x+") as $x | [$x, "+y+"]",
		x+b.pick(" + ", " - ", " * ", " / ", " % ", " == ", " != ", " < ", " >= ", " and ", " or ", " // ")+y,
		b.pick("select", "map", "map_values", "sort_by", "group_by", "max_by", "min_by", "unique_by", "any", "all", "first", "del")+"("+x+")",
		"if "+x+" then "+y+" else 0 end", b.pick(".os", ".[0]", ".[]", ".a.b")+b.pick(" = ", " |= ", " += ", " //= ")+x,
	)
}
