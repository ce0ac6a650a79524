package world

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Options is a command line taken apart as GNU programs do it.
type Options struct {
	Given    []Option
	Operands []value.Text
}

// Option is one option, such as "-C" or "--directory", with its value if it takes one.
type Option struct {
	Name  string
	Value value.Text
}

// Names is a list of words, written with spaces between them.
type Names string

// Has reports whether the list holds a word.
func (n Names) Has(word string) bool {
	list := string(n)
	for at := 0; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(word, " \t\n")
		}
	}
	return false
}

// ParseOptions reads arguments in which options may come anywhere. Those in valued take a value.
func ParseOptions(args []value.Text, valued Names) Options { return parseOptions(args, valued, false) }

// ParseLeadingOptions reads the arguments of a program whose options end at its first operand.
func ParseLeadingOptions(args []value.Text, valued Names) Options {
	return parseOptions(args, valued, true)
}

func parseOptions(args []value.Text, valued Names, leading bool) (o Options) {
	for i := 0; i < len(args); i++ {
		arg, flat := args[i], args[i].String()
		next := func() (text value.Text) {
			if i++; i < len(args) {
				text = args[i]
			}
			return text
		}
		switch operand := len(flat) < 2 || flat[0] != '-'; {
		case flat == "--":
			o.Operands = append(o.Operands, args[i+1:]...)
			return o
		case operand && leading:
			o.Operands = args[i:]
			return o
		case operand:
			o.Operands = append(o.Operands, arg)
		case flat[1] == '-':
			name, given, inline := arg.Cut("=")
			if !inline && valued.Has(flat) {
				given = next()
			}
			o.Given = append(o.Given, Option{name.String(), given})
		default:
			for at := 1; at < len(flat); at++ {
				option := Option{Name: "-" + flat[at:at+1]}
				if valued.Has(option.Name) {
					if option.Value, at = arg.From(at+1), len(flat); option.Value.Len() == 0 {
						option.Value = next()
					}
				}
				o.Given = append(o.Given, option)
			}
		}
	}
	return o
}

// Get returns the value of the last of some options, and whether one is given.
func (o Options) Get(names Names) (value.Text, bool) {
	for _, option := range slices.Backward(o.Given) {
		if names.Has(option.Name) {
			return option.Value, true
		}
	}
	return value.Text{}, false
}

// Has reports whether one of some options is given.
func (o Options) Has(names Names) bool {
	_, given := o.Get(names)
	return given
}

// Only reports whether each option that is given is in one of the lists.
func (o Options) Only(lists ...Names) bool {
	return !slices.ContainsFunc(o.Given, func(option Option) bool {
		return !slices.ContainsFunc(lists, func(names Names) bool { return names.Has(option.Name) })
	})
}
