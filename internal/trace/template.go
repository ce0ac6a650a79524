package trace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/shell"
	"github.com/matrixvet/matrixvet/internal/value"
)

var (
	templateExtensions = []string{".j2", ".jinja", ".tmpl", ".tpl", ".template"}
	templatedImage     = regexp.MustCompile(`(?m)^[^#\n]*?((?:[\w.-]+/)*` + NodeRepository + `:v?)\{\{-?\s*(?:\.?[Ee]nv\.)?(\w+)\s*-?\}\}["']?\s*$`)
)

// inferFromTemplate handles a config template that a program fills in from the
// environment, as Jinja's command line and gomplate do.
func (r *run) inferFromTemplate(arg value.Text, c *shell.Command) {
	if !slices.Contains(templateExtensions, path.Ext(arg.String())) {
		return
	}
	text, _ := r.Read(c.Path(arg.String()))
	if !strings.Contains(text.String(), NodeRepository) || !r.machine.Spend(text.Len()/8, c.At) {
		return
	}
	for _, match := range templatedImage.FindAllStringSubmatchIndex(text.String(), 8) {
		prefix, name := text.Slice(match[2], match[3]), text.String()[match[4]:match[5]]
		if tag, set := c.Env.Lookup(name); set {
			r.fallBackOn(value.Concat(prefix, tag.Through("template variable", name, prefix.At())), Inferred, prefix.At(), c.Mode)
		}
	}
}
