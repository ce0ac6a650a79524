package models

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

const (
	// gitQuestions may be run for their status.
	gitQuestions world.Names = `cat-file check-ignore describe diff diff-files diff-index grep ls-files ls-remote merge-base
		rev-parse show-ref symbolic-ref`
	// gitRewrites change the files that are checked out.
	gitRewrites world.Names = "am apply checkout cherry-pick merge pull rebase reset restore revert sparse-checkout stash switch"
)

func git(m *world.Machine, c *world.Command) world.Status {
	global := world.ParseLeadingOptions(c.Args[1:], "-C -c --git-dir --work-tree")
	if len(global.Operands) == 0 {
		return Reader(m, c)
	}
	given, _ := global.Get("-C")
	dir, verb := c.Path(given.String()), global.Operands[0].String()
	o := world.ParseOptions(global.Operands[1:], "-b -B -c -m -o --branch --depth --origin --reference --filter --source")
	root, inCheckout := checkoutAround(m, c, dir)
	switch {
	case verb == "rev-parse" && o.Has("--show-toplevel") && len(o.Given) == 1 && inCheckout:
		m.Println(c, value.Plain(root))
		return world.Succeeded
	case gitQuestions.Has(verb) && (verb != "diff" || o.Has("--quiet --exit-code")):
		return printing(world.Undecided)(m, c)
	case verb == "clone" && len(o.Operands) > 0:
		name := strings.TrimSuffix(savedAs(o.Operands[0]), ".git")
		if len(o.Operands) > 1 {
			name = o.Operands[1].String()
		}
		m.Mount(world.Resolve(dir, name), nil, false, &c.Site)
	case verb == "rm" || verb == "mv":
		for _, operand := range o.Operands {
			m.Lose(world.Resolve(dir, asPattern(operand.String())), &c.Site)
		}
	case verb == "clean":
		m.ReplaceData(dir, &c.Site)
	case o.Has("-b -B -c") && len(o.Operands) == 0:
		// A new branch starts with the files as they are.
	case gitRewrites.Has(verb):
		m.ReplaceData(rewritten(m, c, dir, root, verb, o), &c.Site)
	}
	return Reader(m, c)
}

// rewritten returns the one path that a checkout or restore is given, or else the root.
func rewritten(m *world.Machine, c *world.Command, dir, root, verb string, o world.Options) string {
	if (verb == "checkout" || verb == "restore") && len(o.Operands) == 1 && !o.Has("-b -B") {
		name := world.Resolve(dir, o.Operands[0].String())
		if kind := m.Stat(name, &c.Site).Kind; kind == world.Regular || kind == world.Folder && c.Arg(len(c.Args)-2) == "--" {
			return name
		}
	}
	return root
}

// checkoutAround returns the root of the checkout that holds a folder, or else the folder.
func checkoutAround(m *world.Machine, c *world.Command, dir string) (string, bool) {
	f := m.Stat(dir, &c.Site)
	if f.Tree != m.Repository {
		return dir, false
	}
	if f.Name == "." {
		return dir, true
	}
	return strings.CutSuffix(dir, "/"+f.Name)
}
