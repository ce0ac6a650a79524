package filter

import (
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter/query"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// yqModel is Mike Farah's yq, which actions/runner-images lists for GitHub's runners.
func yqModel(documents *query.Documents) model {
	return model{
		syntax: world.Syntax{
			Switches:    "-i,--inplace,--in-place -r,--unwrapScalar -e,--exit-status -M,--no-colors -j,--tojson",
			Valued:      "-o,--output-format -I,--indent",
			ShortEquals: true,
		},
		acts: true, refused: yqRefused,
		run: func(c *call) world.Status { return yq(c, documents) },
	}
}

// yqOperands returns the expression and the files.
func (c *call) yqOperands() (expression value.Text, files []value.Text) {
	files = c.Operands
	if len(files) > 0 && world.Names("e eval ea eval-all").Has(files[0].String()) {
		files = files[1:]
	}
	if len(files) == 0 || files[0].String() == "-" {
		return value.Text{}, files
	}
	if files[0].Known() && c.machine.Stat(c.Path(files[0].String()), &c.Site).Kind == world.Regular {
		return value.Text{}, files
	}
	return files[0], files[1:]
}

func yqRefused(c *call) {
	if _, files := c.yqOperands(); c.Has("-i") {
		c.spoil(files...)
	} else if c.Has("-s --split-exp") {
		c.machine.MayCreate()
	}
}

func yq(c *call, documents *query.Documents) world.Status {
	if !c.Has("-i -e") && !c.Stdout.Read() {
		return world.Presumed
	}
	text, files := c.yqOperands()
	s := c.session()
	s.YQ = true
	f := s.Parse(text)
	// The ending of a file's name picks the format, both in and out.
	ending := path.Ext(orStdin(files)[0].String())
	format := c.valueOr("-o", strings.TrimPrefix(ending, ".")).String()
	width := c.valueOr("-I", "2").String()
	readable := len(files) <= 1 && (ending == "" || world.Names(".json .yaml .yml").Has(ending))
	printable := (format == "" || world.Names("j json y yaml yml").Has(format)) && world.Names("0 2 4").Has(width)
	if s.Lost() || c.Has("-i") || !readable || !printable {
		return c.refuse()
	}
	var root *query.Data
	if ending == ".json" {
		root = s.ReadOneJSON(c.text(files))
	} else {
		root = s.ReadYAML(c.text(files), documents)
	}
	printsJSON, found := c.Has("-j") || strings.HasPrefix(format, "j"), value.No
	for _, d := range s.Run(f, root) {
		found = found.Or(d.Truth())
		scalar, isScalar := d.Scalar()
		if isScalar && (!printsJSON || c.Has("-r")) {
			c.println(scalar)
		} else if s.Require(printsJSON) {
			c.println(s.JSON(d, strings.Repeat(" ", int(width[0]-'0'))))
		}
	}
	return c.endQuery(s, found)
}
