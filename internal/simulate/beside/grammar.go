package beside

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// Grammar gives the forms of each name. In a form, <<NAME>> stands for a form of NAME.
// The first form of each name must lead to an end.
type Grammar map[string][]string

var placeholder = regexp.MustCompile(`<<([A-Z]+)>>`)

// Texts returns n random forms of a name, which are the same for the same seed.
func (g Grammar) Texts(name string, n int, seed uint64) []string {
	random, texts := rand.New(rand.NewPCG(seed, 0)), make([]string, n)
	var expand func(name string, depth int) string
	expand = func(name string, depth int) string {
		form := g[name][0]
		if depth < 5 || !strings.Contains(strings.Join(g[name], ""), "<<") {
			form = g[name][random.IntN(len(g[name]))]
		}
		return placeholder.ReplaceAllStringFunc(form, func(found string) string { return expand(strings.Trim(found, "<>"), depth+1) })
	}
	for i := range texts {
		texts[i] = expand(name, 0)
	}
	return texts
}

// Cases reads a file of cases. A line "====" parts them, and a line "-- NAME --" starts one of a case's files.
func Cases(text string) (cases []Case) {
	for written := range strings.SplitSeq(text, "====\n") {
		c, name := Case{Files: map[string]string{}}, ""
		for line := range strings.Lines(written) {
			switch {
			case strings.HasPrefix(line, "-- ") && strings.HasSuffix(line, " --\n"):
				name = line[len("-- ") : len(line)-len(" --\n")]
				c.Files[name] = ""
			case name == "":
				c.Script += line
			default:
				c.Files[name] += line
			}
		}
		cases = append(cases, c)
	}
	return cases
}
