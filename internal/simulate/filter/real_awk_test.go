package filter_test

import "testing"

func TestAwk(t *testing.T) {
	for program, maker := range map[string]string{"gawk": "GNU", "mawk": "mawk"} {
		t.Run(program, func(t *testing.T) {
			b := newBench(t, program, maker)
			b.program = program
			b.followed(manifest, `
				awk '{print $2}'
				awk -F= '/^GO_VERSION=/ {print "GO="$2}' in
				awk -F '[:@]' '/image/{print $3; exit}'
				awk -F. '/^v/ {printf "%s.%d.%02d\n", $1, $2 + 1, $3}'
				awk '$1 == "go" {print substr($2, 3), $NF, $(NF-1)}' in other
				awk '{sub(/^v/, "", $0); split($0, v, "."); printf("%s-%s ", v[1], v[2])}'
				awk -v want=v1.10.0 '$0 == want {print p; exit} {p = $0}'
				awk 'BEGIN {FS = OFS = "."} NF > 2 {$NF = "x"; NF--; print}'
				awk '!seen[$0]++'
				awk '/^go/,/^$/ {print NR ": " toupper($0)}'
				awk 'match($0, /[0-9]+\.[0-9]+/) {print substr($0, RSTART, RLENGTH)}'
				awk '{for (i = 1; i <= NF; i++) if ($i ~ /^v/) n++; else continue} END {print n; exit n > 3}'
				awk 'BEGIN {print ENVIRON["TAG"], 1.22 < 1.9 ? "old" : "new"}'`)
			b.generated(60, func() ([]string, string) {
				program := b.several(2, "\n", func() string {
					x, y := b.awkExpression(2), b.awkExpression(1)
					return b.pick("", "", y+" ", "END ", "NR == 2, /a/ ") + "{" + b.several(2, "; ", func() string {
						return b.pick("print "+x, "print "+x+", "+y, "print", `printf "%d|%s|%3s\n", `+x+", "+y+", $1", "x = "+x, "$2 = "+y, "x++", "NF = 2",
							"if ("+y+") exit", `gsub(/`+b.pattern(true, 1)+`/, "<&>")`, `sub("a", x, $1)`, `x = split($0, v, `+b.pick(`"."`, `" "`, "/[ab]+/")+")")
					}) + "}"
				})
				return []string{"awk", "-F", b.pick(" ", " ", ".", ":", "[.:]"), program}, b.versions()
			})
		})
	}
}

func (b *bench) awkExpression(depth int) string {
	if depth == 0 {
		return b.pick("$0", "$1", "$1", "$2", "$NF", "NF", "NR", "x", "v[1]", "1", "20", "0.5", `"1"`, `"a"`, `""`)
	}
	x, y := b.awkExpression(b.IntN(depth)), b.awkExpression(b.IntN(depth))
	operator := b.pick(" ", " ", " + ", " - ", " * ", " / ", " % ", " == ", " != ", " < ", " >= ", " && ", " || ")
	return b.pick(x+operator+y, "("+x+operator+y+")", "!"+x, "length("+x+")", "substr("+x+", 2, "+y+")", "int("+x+")", "("+x+" ~ /"+b.pattern(true, 1)+"/)", "index("+x+`, "a")`)
}
