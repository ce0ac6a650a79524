package models

import (
	"path"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// quietly ends a program that prints only if it is told to.
func quietly(m *world.Machine, c *world.Command, o world.Options) world.Status {
	if o.Has("-v --verbose") {
		m.PrintUnknown(c)
	}
	return world.Presumed
}

func mkdir(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "-m --mode")
	status := quietly(m, c, o)
	for _, operand := range o.Operands {
		name := c.Path(operand.String())
		switch kind := m.Stat(name, &c.Site).Kind; {
		case kind == world.Regular || kind == world.Folder && !o.Has("-p --parents"):
			status = world.Undecided
		default:
			m.MakeFolder(name, &c.Site)
		}
	}
	return status
}

func touch(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "-d -r -t --date --reference")
	for _, operand := range o.Operands {
		name := c.Path(operand.String())
		switch f := m.Stat(name, &c.Site); {
		case o.Has("-c --no-create") || f.Exists() == value.Yes:
		case operand.Known():
			m.Append(name, value.Text{}, &c.Site)
		default:
			m.MayCreate()
		}
	}
	return world.Presumed
}

func remove(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "")
	status, recursive := quietly(m, c, o), o.Has("-r -R --recursive")
	for _, operand := range o.Operands {
		name := c.Path(operand.String())
		switch kind := m.Stat(name, &c.Site).Kind; {
		case operand.Len() == 0:
		case !o.Only("-r -R -f -v --recursive --force --verbose"):
			m.Lose(name, &c.Site)
		case kind == world.Folder && !recursive, kind == world.Absent && !o.Has("-f --force"):
			status = world.Undecided
		default:
			m.Remove(name, &c.Site)
		}
	}
	return status
}

func removeFolder(m *world.Machine, c *world.Command) world.Status {
	for _, operand := range world.ParseOptions(c.Args[1:], "").Operands {
		if name := c.Path(operand.String()); len(m.List(name, &c.Site)) == 0 {
			m.Lose(name, &c.Site)
		}
	}
	return world.Undecided
}

// mktemp is presumed to pick a name that nothing else depends on.
func mktemp(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "-p --suffix")
	template, dir := "tmp.XXXXXXXXXX", "/tmp"
	if len(o.Operands) > 0 {
		template = o.Operands[0].String()
		if !o.Has("-t -p --tmpdir") {
			dir = c.Dir
		}
	}
	if given, _ := o.Get("-p --tmpdir"); given.Len() > 0 {
		dir = c.Path(given.String())
	}
	suffix, _ := o.Get("--suffix")
	end := strings.LastIndex(template, "XXX") + len("XXX")
	if end < len("XXX") {
		return Reader(m, c)
	}
	name := world.Resolve(dir, strings.TrimRight(template[:end], "X")+"temp"+strconv.Itoa(m.Serial())+template[end:]+suffix.String())
	switch {
	case o.Has("-u --dry-run"):
	case o.Has("-d --directory"):
		m.Remove(name, &c.Site)
		m.MakeFolder(name, &c.Site)
	default:
		m.Write(name, value.Text{}, &c.Site)
	}
	m.Println(c, value.Plain(name))
	return world.Succeeded
}

// copyFiles is the model of cp, mv and install.
func copyFiles(m *world.Machine, c *world.Command) world.Status {
	const valued = "-t --target-directory -m --mode -o --owner -g --group"
	o := world.ParseOptions(c.Args[1:], valued)
	if c.Name() == "install" && o.Has("-d --directory") {
		return mkdir(m, c.With(append([]value.Text{c.Args[0], value.Plain("-p"), value.Plain("--")}, o.Operands...)))
	}
	sources := o.Operands
	target, intoFolder := o.Get("-t --target-directory")
	if !intoFolder && len(sources) > 0 {
		target, sources = sources[len(sources)-1], sources[:len(sources)-1]
	}
	to := c.Path(target.String())
	kind := m.Stat(to, &c.Site).Kind
	namesFolder := kind == world.Folder || len(sources) > 1 || strings.HasSuffix(target.String(), "/")
	intoFolder = intoFolder || namesFolder && !o.Has("-T --no-target-directory")
	// Where nothing is known of the target, only a name such as "kind.yaml" says that it is no folder.
	exact := (intoFolder || kind != world.Unknown || path.Ext(to) != "" || o.Has("-T --no-target-directory")) &&
		o.Only(valued, "-r -R -a -f -v -p -L -D -T -c --recursive --archive --force --verbose --preserve --no-target-directory")
	status := quietly(m, c, o)
	for _, source := range sources {
		from, dest := c.Path(source.String()), to
		isFolder := m.Stat(from, &c.Site).Kind == world.Folder
		if intoFolder && !strings.HasSuffix("/"+source.String(), "/.") && (kind == world.Folder || !isFolder || len(sources) > 1) {
			dest = world.Resolve(to, path.Base(from))
		}
		switch {
		case isFolder && c.Name() != "mv" && !o.Has("-r -R -a --recursive --archive"):
			status = world.Undecided
		case !exact:
			m.Lose(dest, &c.Site)
			if c.Name() == "mv" {
				m.Lose(from, &c.Site)
			}
		case c.Name() == "mv":
			m.Move(from, dest, &c.Site)
		default:
			m.Copy(from, dest, &c.Site)
		}
	}
	return status
}

// link does not follow links. What is read through one is unknown, and so is a file
// that may be written through it.
func link(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "-t --target-directory")
	targets := o.Operands
	name, given := o.Get("-t --target-directory")
	if !given && len(targets) > 1 {
		name, targets = targets[len(targets)-1], targets[:len(targets)-1]
	}
	for _, target := range targets {
		own := c.Path(name.String())
		if m.Stat(own, &c.Site).Kind == world.Folder && !o.Has("-T") {
			own = world.Resolve(own, path.Base(target.String()))
		}
		m.Lose(own, &c.Site)
		from := c.Path(target.String())
		if o.Has("-s --symbolic") && !o.Has("-r --relative") {
			from = world.Resolve(path.Dir(own), target.String())
		}
		if m.Stat(from, &c.Site).Kind == world.Regular {
			m.ReplaceData(from, &c.Site)
		}
	}
	return quietly(m, c, o)
}

// realpath presumes that a known file or folder is no link.
func realpath(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "")
	resolves := c.Name() == "realpath" || o.Has("-f -e -m --canonicalize")
	if len(o.Operands) != 1 || !o.Only("-f -e -m -s -P --canonicalize") || !resolves {
		return printing(world.Undecided)(m, c)
	}
	written := o.Operands[0]
	name := c.Path(written.String())
	switch {
	case m.Stat(name, &c.Site).Kind == world.Unknown:
		m.Println(c, value.UnknownText(written))
	case strings.HasSuffix(name, written.String()):
		m.Println(c, value.Concat(value.Plain(strings.TrimSuffix(name, written.String())), written))
	default:
		m.Println(c, value.Plain(name))
	}
	return world.Presumed
}
