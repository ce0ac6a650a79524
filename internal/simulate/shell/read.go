package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// setNamed sets a variable whose name is an argument.
func (sh *shell) setNamed(name value.Text, to variable) {
	switch base, _, element := strings.Cut(name.String(), "["); {
	case !syntax.ValidName(base):
		sh.skipUnknownCode("the name of a variable", name)
	case element:
		sh.set(base, unknown)
	default:
		sh.set(base, to)
	}
}

// readFlags are the options of read and mapfile.
type readFlags struct {
	letters, delimiter string
	array              value.Text
	// odd means that an option which is not implemented decides what is read.
	odd bool
}

// readFlagsOf takes apart the arguments of read or mapfile.
func readFlagsOf(args []value.Text, valued world.Names) (f readFlags, names []value.Text) {
	options := world.ParseLeadingOptions(args, valued)
	f = readFlags{letters: options.Letters(), delimiter: "\n"}
	for _, option := range options.Given {
		switch {
		case !valued.Has(option.Name), option.Name == "-p":
		case option.Name == "-a":
			f.array = option.Value
		case option.Name == "-d":
			f.delimiter = (option.Value.String() + "\x00")[:1]
			f.odd = f.odd || !option.Value.Known()
		default:
			f.odd = true
		}
	}
	return f, options.Operands
}

func (sh *shell) readLine(args []value.Text) world.Status {
	f, names := readFlagsOf(args, "-a -d -i -n -N -p -t -u")
	line, rest, whole := sh.stdin.Under(sh.Guard).Cut(f.delimiter)
	ifs, known := sh.separators()
	if len(names) == 0 && f.array.Len() == 0 {
		names, ifs = one(value.Plain("REPLY")), ""
	}
	if !known || f.odd || !line.Known() || !strings.Contains(f.letters, "r") && strings.Contains(line.String(), `\`) || !sh.spend(line.Len()/8) {
		// An unknown may hide any number of lines.
		sh.stdin = value.UnknownText(line)
		for _, name := range names {
			sh.setNamed(name, scalar(sh.stdin))
		}
		if f.array.Len() > 0 {
			sh.setNamed(f.array, array(vagueList(line)))
		}
		return world.Undecided
	}
	sh.stdin = rest
	spaces := strings.Map(func(r rune) rune {
		if strings.ContainsRune(defaultIFS, r) {
			return r
		}
		return -1
	}, ifs)
	line = line.Trim(spaces)
	if f.array.Len() > 0 {
		var items []value.Text
		for line.Len() > 0 {
			var item value.Text
			item, line = nextField(line, ifs, spaces)
			items = append(items, item)
		}
		sh.setNamed(f.array, array(sh.withItems(&list{}, items)))
	}
	for i, name := range names {
		item, after := nextField(line, ifs, spaces)
		if i == len(names)-1 && after.Len() > 0 {
			item = line
		}
		sh.setNamed(name, scalar(item))
		line = after
	}
	return world.StatusOf(value.TruthOf(whole))
}

// nextField returns a line's first field, and what follows its separator.
func nextField(line value.Text, ifs, spaces string) (field, rest value.Text) {
	flat := line.String()
	end := strings.IndexAny(flat, ifs)
	if end < 0 {
		return line, value.Text{}
	}
	after := strings.TrimLeft(flat[end:], spaces)
	if after != "" && strings.IndexByte(ifs, after[0]) >= 0 {
		after = strings.TrimLeft(after[1:], spaces)
	}
	return line.Slice(0, end), line.From(len(flat) - len(after))
}

func (sh *shell) mapfile(args []value.Text) world.Status {
	f, names := readFlagsOf(args, "-d -n -O -s -u -C -c")
	input := sh.stdin.Under(sh.Guard)
	lines := vagueList(input)
	if input.Known() && !f.odd && f.delimiter == "\n" && strings.Contains(f.letters, "t") && sh.fits(strings.Count(input.String(), "\n")) {
		lines = &list{items: input.Lines()}
	}
	if input.Known() {
		sh.stdin = value.Text{}
	}
	sh.setNamed(append(names, value.Plain("MAPFILE"))[0], array(lines))
	return world.Succeeded
}

func (sh *shell) getopts(args []value.Text) world.Status {
	if len(args) < 2 {
		return world.Failed
	}
	given, letters := sh.args, args[0].String()
	if len(args) > 2 {
		given = &list{items: args[2:]}
	}
	next := sh.operandValue(value.Plain("OPTIND"))
	i := max(next.value, 1) - 1
	finish := func(option value.Text, argument variable, next integer, status world.Status) world.Status {
		sh.setNamed(args[1], scalar(option))
		sh.set("OPTARG", argument)
		sh.setText("OPTIND", next.text())
		return status
	}
	open := func() world.Status {
		like := value.UnknownText(given.items...)
		return finish(value.UnknownText(), scalar(like), integer{}, world.Undecided)
	}
	current, after := given.at(i), given.at(i+1)
	switch word := current.Text.String(); {
	case !next.known || current.Missing.Empty() == value.Maybe || strings.HasPrefix(word, value.Hole) || !args[0].Known():
		return open()
	case word == "--":
		return finish(value.Plain("?"), unset, integer{i + 2, true}, world.Failed)
	case len(word) < 2 || word[0] != '-':
		return finish(value.Plain("?"), unset, integer{i + 1, true}, world.Failed)
	case word[1] == ':' || !strings.Contains(letters, word[1:2]):
		return open()
	case !strings.Contains(letters, word[1:2]+":"):
		// The place inside a group such as -ab is not kept.
		if len(word) > 2 {
			return open()
		}
		return finish(current.Text.From(1), unset, integer{i + 2, true}, world.Succeeded)
	case len(word) > 2:
		return finish(current.Text.Slice(1, 2), scalar(current.Text.From(2)), integer{i + 2, true}, world.Succeeded)
	case after.Missing.Empty() != value.Yes:
		return open()
	}
	return finish(current.Text.From(1), scalar(after.Text), integer{i + 3, true}, world.Succeeded)
}
