package models

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// client is Reader for a program of which a few commands do change files.
func client(m *world.Machine, c *world.Command) world.Status {
	editUnnamed(m, c)
	return Reader(m, c)
}

// editUnnamed makes unknown what some everyday commands change without being given it as a plain file.
func editUnnamed(m *world.Machine, c *world.Command) {
	says := func(verbs world.Names) bool {
		return slices.ContainsFunc(c.Args[1:min(4, len(c.Args))], func(arg value.Text) bool { return verbs.Has(arg.String()) })
	}
	replace := func(name string) { m.ReplaceData(c.Path(name), &c.Site) }
	switch c.Name() {
	case "npm", "pnpm", "yarn":
		if world.Names("version pkg").Has(c.Arg(1)) && len(c.Args) > 2 && c.Arg(2) != "get" {
			replace("package.json")
		}
	case "kustomize":
		if output, given := world.ParseOptions(c.Args[1:], "-o --output").Get("-o --output"); given {
			replace(output.String())
		} else if c.Arg(1) == "edit" {
			replace("kustomization." + value.Hole)
		}
	case "gh":
		o := world.ParseOptions(c.Args[1:], "-D --dir -O --output")
		if to, _ := o.Get("-D --dir -O --output"); c.Arg(2) == "checkout" || c.Arg(2) == "download" && o.Has("--clobber") {
			replace(to.String())
		}
	case "aws", "gcloud", "gsutil", "kubectl", "rclone":
		if says("cp copy rsync sync") {
			operands := world.ParseOptions(c.Args[1:], "-c -n --container --namespace --exclude --include --region").Operands
			if len(operands) > 2 {
				replace(operands[len(operands)-1].String())
			}
		}
	}
}
