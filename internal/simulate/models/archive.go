package models

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// asPattern turns a glob into a partly unknown path.
var asPattern = strings.NewReplacer("**", value.Hole, "*", value.Hole, "?", value.Hole).Replace

// unpack makes unknown what an archive may replace in a folder: its named members, or else anything.
func unpack(m *world.Machine, c *world.Command, dir string, members []value.Text) world.Status {
	for _, member := range members {
		m.Replace(world.Resolve(dir, asPattern(member.String())), &c.Site)
	}
	if len(members) == 0 {
		m.ReplaceData(dir, &c.Site)
	}
	return Reader(m, c)
}

func tar(m *world.Machine, c *world.Command) world.Status {
	const valued = `-f -C -I -T -X --file --directory --exclude --strip-components --strip --transform
		--use-compress-program --owner --group`
	args := c.Args[1:]
	if first := c.Arg(1); first != "" && first[0] != '-' {
		// In the old form, each letter that takes a value takes the next word.
		var spread []value.Text
		args = args[1:]
		for _, letter := range first {
			spread = append(spread, value.Plain("-"+string(letter)))
			if world.Names(valued).Has("-"+string(letter)) && len(args) > 0 {
				spread, args = append(spread, args[0]), args[1:]
			}
		}
		args = slices.Concat(spread, args)
	}
	o := world.ParseOptions(args, valued)
	dir, _ := o.Get("-C --directory")
	switch file, _ := o.Get("-f --file"); {
	case o.Has("-t --list -O --to-stdout"):
	case o.Has("-c --create -r -u"):
		if file.Len() > 0 && file.String() != "-" {
			m.Write(c.Path(file.String()), value.UnknownText(), &c.Site)
		}
	case o.Has("--strip-components --strip --transform --xform"):
		return unpack(m, c, c.Path(dir.String()), nil)
	default:
		return unpack(m, c, c.Path(dir.String()), o.Operands)
	}
	return printing(world.Presumed)(m, c)
}

func unzip(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "-d -P")
	dir, _ := o.Get("-d")
	switch {
	case o.Has("-l -t -p -Z") || len(o.Operands) == 0:
		return printing(world.Presumed)(m, c)
	case o.Has("-j -x"):
		return unpack(m, c, c.Path(dir.String()), nil)
	}
	return unpack(m, c, c.Path(dir.String()), o.Operands[1:])
}

func patch(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "-p -i -d -o -F --input --directory --output --strip")
	dir, _ := o.Get("-d --directory")
	return unpack(m, c, c.Path(dir.String()), o.Operands[:min(1, len(o.Operands))])
}

func rsync(m *world.Machine, c *world.Command) world.Status {
	operands := world.ParseOptions(c.Args[1:], "-e --exclude --include --filter").Operands
	if len(operands) < 2 {
		return Opaque(m, c)
	}
	return unpack(m, c, c.Path(operands[len(operands)-1].String()), nil)
}

// compress is the model of gzip and its like, which put one file in another's place.
func compress(m *world.Machine, c *world.Command) world.Status {
	if o := world.ParseOptions(c.Args[1:], ""); !o.Has("-c --stdout -t -l") {
		for _, operand := range o.Operands {
			name := c.Path(operand.String())
			m.Lose(name, &c.Site)
			if c.Name() == "gunzip" || o.Has("-d --decompress") {
				m.Lose(strings.TrimSuffix(name, path.Ext(name)), &c.Site)
			}
		}
	}
	return Reader(m, c)
}
