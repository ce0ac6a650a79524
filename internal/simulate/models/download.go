package models

import (
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// savedAs returns the name under which a download of an address is saved.
func savedAs(address value.Text) string {
	name, _, _ := strings.Cut(address.String(), "?")
	return path.Base(name)
}

func curl(m *world.Machine, c *world.Command) world.Status {
	const valued = `-o -H -X -d -u -w -m -A -T -F -D -b -c -e -x -K --output --output-dir --header --request --data
		--user --write-out --max-time --connect-timeout --retry --retry-delay --retry-max-time --proto --cacert`
	o := world.ParseOptions(c.Args[1:], valued)
	dir, _ := o.Get("--output-dir")
	save := func(name string) { m.Write(world.Resolve(c.Path(dir.String()), name), value.UnknownText(), &c.Site) }
	for _, option := range o.Given {
		if world.Names("-o --output -D -c").Has(option.Name) && option.Value.String() != "-" {
			save(option.Value.String())
		}
	}
	if o.Has("-O --remote-name --remote-name-all") {
		for _, address := range o.Operands {
			save(savedAs(address))
		}
	}
	if o.Has("-J --remote-header-name -K") {
		m.MayCreate()
	}
	return printing(world.Presumed)(m, c)
}

// wget replaces a file only where it is told to.
func wget(m *world.Machine, c *world.Command) world.Status {
	o := world.ParseOptions(c.Args[1:], "-O -P -o -t -T --output-document --directory-prefix --header --tries --timeout")
	dir, _ := o.Get("-P --directory-prefix")
	if name, given := o.Get("-O --output-document"); given && name.String() != "-" {
		m.Write(c.Path(name.String()), value.UnknownText(), &c.Site)
	} else if !given && o.Has("-N -c --timestamping --continue") {
		for _, address := range o.Operands {
			m.Lose(world.Resolve(c.Path(dir.String()), savedAs(address)), &c.Site)
		}
	}
	return Reader(m, c)
}
