package images

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	templateExtensions = []string{".j2", ".jinja", ".tmpl", ".tpl", ".template"}
	// taskFiles lists the files of the task runners that we cannot evaluate.
	taskFiles = map[string][]string{
		"npm": {"package.json"}, "yarn": {"package.json"}, "pnpm": {"package.json"},
		"just": {"justfile", "Justfile", ".justfile"}, "task": {"Taskfile.yml", "Taskfile.yaml"},
	}
	templatedImage = regex.Lazy(`(?m)^[^#\n]*?((?:[\w.-]+/)*` + NodeRepository + `:v?)` +
		`(?:\{\{-?\s*\.?(?:[Ee]nv\.)?(\w+)\s*-?\}\}|\$\{(\w+)\}|\$(\w+))(?:["'\s\\]|$)`)
)

// inferFromTemplates handles the files that a program fills in from its variables:
// config templates among its arguments, and a task runner's own file.
func (o *Observer) inferFromTemplates(c *world.Command) {
	var files []string
	if !slices.Contains([]string{"install", "ci"}, c.Arg(1)) {
		files = taskFiles[c.Name()]
	}
	for _, arg := range c.Args[1:] {
		if slices.Contains(templateExtensions, path.Ext(arg.String())) {
			files = append(slices.Clip(files), arg.String())
		}
	}
	for _, file := range files {
		text := c.Stat(c.Path(file)).Content()
		o.spend(50, &c.Site)
		if !o.mayNameNode(text, &c.Site) {
			continue
		}
		for _, match := range templatedImage().FindAllStringSubmatchIndex(text.String(), 8) {
			prefix := text.Slice(match[2], match[3])
			name := text.String()[max(match[4], match[6], match[8]):max(match[5], match[7], match[9])]
			tag, set := c.Getenv(name)
			for _, arg := range c.Args {
				if strings.HasPrefix(arg.String(), name+"=") {
					tag, set = arg.From(len(name)+1), true
				}
			}
			if set {
				ref := value.Concat(prefix, tag.Through("template variable", name, prefix.At()))
				o.fallBackOn(Pull{Ref: ref, Route: Inferred, At: prefix.At()}, &c.Site)
			}
		}
	}
}
