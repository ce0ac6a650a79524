package filter

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	goYQ = model{
		options: "i,inplace o,output-format: p,input-format: I,indent: r,unwrapScalar e,exit-status n,null-input N,no-doc M,no-colors j,tojson",
		acts:    true, run: yq, refused: yqRefused,
	}
	pythonYQ = model{options: jqOptions + " i,in-place", acts: true, run: wrappedJQ, refused: yqRefused}
)

// eitherYQ tells two programs of one name apart. The runners have Mike Farah's, so it is
// presumed unless an option belongs to the one for Python, which wraps jq.
func eitherYQ(m *world.Machine, command *world.Command) world.Status {
	c := newCall(m, command)
	if c.parseOptions(goYQ.options + " arg:: argjson::"); c.has("c", "compact-output", "raw-output", "S", "y", "Y", "arg", "argjson") && !c.has("o", "I") {
		return pythonYQ.start(m, command)
	}
	return goYQ.start(m, command)
}

func wrappedJQ(c *call) world.Status {
	if c.has("i", "R", "n", "f") {
		return c.refuse()
	}
	return c.runJQ(func(s *query.Session, text value.Text) (documents []*query.Data) {
		for _, root := range s.ReadYAML(text) {
			documents = append(documents, s.AsPythonJSON(root))
		}
		return documents
	})
}

// yqOperands returns the expression and the files.
func (c *call) yqOperands() (expression value.Text, files []value.Text, together bool) {
	files = c.operands
	if len(files) > 0 {
		if together = slices.Contains([]string{"ea", "eval-all"}, files[0].String()); together || slices.Contains([]string{"e", "eval"}, files[0].String()) {
			files = files[1:]
		}
	}
	if len(files) == 0 || files[0].String() == "-" || files[0].Known() && c.machine.Stat(c.Path(files[0].String()), &c.Site).Kind == world.Regular {
		return value.Text{}, files, together
	}
	return files[0], files[1:], together
}

func yqRefused(c *call) {
	if _, files, _ := c.yqOperands(); c.has("i") {
		c.spoil(files...)
	} else if c.has("s", "split-exp") {
		c.machine.MayCreate()
	}
}

// otherFormats are the endings of the files that yq does not take for YAML.
var otherFormats = strings.Fields(".xml .toml .csv .tsv .properties .props .lua .ini .hcl .tf .sh .kyaml")

// isJSON reads an option that names a format, and refuses all but JSON and YAML.
func (c *call) isJSON(option string, otherwise bool) bool {
	switch strings.TrimPrefix(c.last(option, "auto").String(), "=") {
	case "auto", "a":
		return otherwise
	case "json", "j":
		return true
	case "yaml", "y", "yml":
	default:
		c.refuse()
	}
	return false
}

// yqOutput prints what yq finds.
type yqOutput struct {
	value.Builder
	*query.Session
	json, unwraps, separates, started bool
	indent                            string
}

func (c *call) yqFormats(s *query.Session, files []value.Text) (readsJSON bool, out yqOutput) {
	ending := strings.ToLower(path.Ext(orStdin(files)[0].String()))
	readsJSON = c.isJSON("p", ending == ".json")
	out = yqOutput{Session: s, json: c.isJSON("o", ending == ".json" && !c.has("p")) || c.has("j"), separates: !c.has("N")}
	out.unwraps = !out.json || c.has("r")
	width := strings.TrimPrefix(c.last("I", "2").String(), "=")
	// Releases differ on the output's format where only the input's is given.
	if len(width) != 1 || !isDigits(width) || slices.Contains(otherFormats, ending) || c.has("p") && !c.has("o") && (readsJSON || ending == ".json") {
		c.refuse()
	} else {
		out.indent = strings.Repeat(" ", int(width[0]-'0'))
	}
	return readsJSON, out
}

func yq(c *call) world.Status {
	text, files, together := c.yqOperands()
	s := c.session()
	f := s.ParseYQ(text)
	readsJSON, out := c.yqFormats(s, files)
	switch {
	case s.Lost() || c.refused || c.has("i") && len(files) != 1 || c.has("n") && len(files) > 0:
		return c.refuse()
	case !c.has("i", "e") && !c.Stdout.Read():
		return world.Presumed
	}
	roots, found := c.yqInputs(s, files, readsJSON), value.No
	s.Require(!together || len(roots) == 1)
	for _, root := range roots {
		results := s.YQ(f, root)
		for _, d := range results {
			found = found.Or(d.Truth())
		}
		out.print(results, len(roots) > 1)
	}
	switch {
	case c.missed || s.Lost() && (c.has("e") || allKnown(c.inputs) && allKnown(c.Args)) || c.has("i") && c.has("e") && found != value.Yes:
		return c.refuse()
	case s.Lost() && c.has("i"):
		c.spoil(files...)
	case s.Lost():
		c.printUnknown()
	case c.has("i"):
		c.write(files[0], out.Text())
	default:
		c.out.Add(out.Text())
	}
	if c.has("e") {
		return world.StatusOf(found)
	} else if !allKnown(c.Args) {
		return world.Presumed
	}
	return c.status()
}

func (c *call) yqInputs(s *query.Session, files []value.Text, readsJSON bool) (roots []*query.Data) {
	if c.has("n") {
		return []*query.Data{query.Blank()}
	}
	for _, name := range orStdin(files) {
		text, _ := c.read(name)
		if !readsJSON {
			roots = append(roots, s.ReadYAML(text)...)
			continue
		}
		for _, root := range s.ReadJSON(text) {
			roots = append(roots, s.AsJSON(root))
		}
	}
	s.Require(roots != nil)
	return roots
}

// print prints the results for one document.
func (o *yqOutput) print(results []*query.Data, several bool) {
	for i, d := range results {
		// Releases differ on which document a value that a filter made belongs to.
		if !o.json && o.separates && o.Require(!several || d.Read()) && (i == 0 && o.started || d.Marked()) {
			o.AddString("---\n")
		}
		o.started = true
		switch text, isScalar := d.Scalar(); {
		case isScalar && o.unwraps:
			o.Add(text, newline)
		case o.json:
			o.Add(o.JSON(o.AsJSON(d), o.indent, false), newline)
		default:
			o.Require(o.indent == "  ")
			o.Add(o.YAML(d))
		}
	}
}
