package world

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Syntax says how a program reads its command line. By default it does as GNU's getopt_long: options
// may stand anywhere, -abc is three of them, and "--" ends them. A word that starts with an unknown
// is presumed to be no option.
//
// In each list, commas join the spellings of one option, as in "-n,--quiet,--silent -E,-r".
// The option is then reported under its first spelling.
type Syntax struct {
	// Switches take no value. Only a reader of Options.Unlisted needs to list them.
	Switches Names
	// Valued options take a value, attached or in the next word.
	Valued Names
	// Attached options take a value only if it is attached, as sed's -i does.
	Attached Names
	// Counted options take an attached value, or the next word if it may be a number, as make's -j does.
	Counted Names
	// Paired options take two values, as jq's --arg does.
	Paired Names
	// Number is the option that a bare -5 stands for, as head's -n.
	Number string

	// Leading means that the options end at the first operand.
	Leading bool
	// WholeWords means that -modfile is one option, as in go and mvn.
	WholeWords bool
	// ShortEquals means that -f=file gives -f the value "file", as in docker and uv.
	ShortEquals bool
}

// Options is a command line taken apart.
type Options struct {
	Given    []Option
	Operands []value.Text
	// Unlisted means that an option is in none of the lists. It is in Given, as if it were a switch.
	Unlisted bool
	// Malformed means that a value is missing at the end, or that a listed switch was given one.
	Malformed bool
}

// Option is one option, such as "-C" or "--directory", with its value if it takes one.
type Option struct {
	Name  string
	Value value.Text
	// Second is the second value of a paired option.
	Second value.Text
}

// ParseOptions reads arguments in which options may come anywhere. Those in valued take a value.
func ParseOptions(args []value.Text, valued Names) Options {
	return Syntax{Valued: valued}.Parse(args)
}

// ParseLeadingOptions reads the arguments of a program whose options end at its first operand.
func ParseLeadingOptions(args []value.Text, valued Names) Options {
	return Syntax{Valued: valued, Leading: true}.Parse(args)
}

// FindOption returns the last value of an option of a program whose other options are not known.
func FindOption(args []value.Text, names Names) (value.Text, bool) {
	mayBeIt := func(arg value.Text) bool {
		name, _, _ := strings.Cut(arg.String(), "=")
		return strings.HasPrefix(name, "-") && strings.Contains(string(names), name)
	}
	// Observers ask this of every command, and few have the option.
	if !slices.ContainsFunc(args, mayBeIt) {
		return value.Text{}, false
	}
	return Syntax{Valued: names, WholeWords: true}.Parse(args).Get(names)
}

// Parse takes apart the arguments that follow a program's name.
func (s Syntax) Parse(args []value.Text) Options {
	p := optionParser{Syntax: s, rest: args}
	for len(p.rest) > 0 {
		word := p.rest[0].String()
		isOperand := len(word) < 2 || word[0] != '-'
		if isOperand && s.Leading {
			p.Operands = slices.Clip(p.rest)
			break
		}
		arg := p.next()
		switch {
		case word == "--":
			p.Operands = append(p.Operands, p.rest...)
			p.rest = nil
		case isOperand:
			p.Operands = append(p.Operands, arg)
		case s.Number != "" && strings.Trim(word[1:], digits) == "":
			p.add(s.Number, arg.From(1), true)
		case word[1] == '-' || s.WholeWords:
			p.addWord(arg)
		default:
			p.addLetters(arg)
		}
	}
	return p.Options
}

const digits = "0123456789"

type optionParser struct {
	Syntax
	Options
	rest []value.Text
}

func (p *optionParser) next() value.Text {
	if len(p.rest) == 0 {
		p.Malformed = true
		return value.Text{}
	}
	word := p.rest[0]
	p.rest = p.rest[1:]
	return word
}

// addWord reads --name or --name=value.
func (p *optionParser) addWord(arg value.Text) {
	name, attached, hasValue := arg.Cut("=")
	tookValue := p.add(name.String(), attached, hasValue)
	if hasValue && !tookValue {
		p.Given[len(p.Given)-1].Value = attached
		p.Malformed = p.Malformed || p.Switches.firstSpelling(name.String()) != ""
	}
}

// addLetters reads -abc, in which the first letter that takes a value gets the rest of the word.
func (p *optionParser) addLetters(arg value.Text) {
	word := arg.String()
	for i := 1; i < len(word); i++ {
		name := word[:2]
		if i > 1 {
			name = "-" + word[i:i+1]
		}
		if p.ShortEquals && strings.HasPrefix(word[i+1:], "=") {
			p.addWord(value.Concat(value.Plain(name), arg.From(i+1)))
			return
		}
		tookValue := p.add(name, arg.From(i+1), i+1 < len(word))
		if tookValue {
			return
		}
	}
}

// add notes one option, and reports whether it is of a kind that takes a value.
func (p *optionParser) add(name string, attached value.Text, hasAttached bool) bool {
	required := func() value.Text {
		if hasAttached {
			return attached
		}
		return p.next()
	}
	var option Option
	if first := p.Valued.firstSpelling(name); first != "" {
		option = Option{Name: first, Value: required()}
	} else if first := p.Paired.firstSpelling(name); first != "" {
		option = Option{Name: first, Value: required(), Second: p.next()}
	} else if first := p.Attached.firstSpelling(name); first != "" {
		option = Option{Name: first, Value: attached}
	} else if first := p.Counted.firstSpelling(name); first != "" {
		option = Option{Name: first}
		if hasAttached || len(p.rest) > 0 && strings.Trim(p.rest[0].String(), digits+value.Hole) == "" {
			option.Value = required()
		}
	} else {
		p.addSwitch(name)
		return false
	}
	p.Given = append(p.Given, option)
	return true
}

func (p *optionParser) addSwitch(name string) {
	if first := p.Switches.firstSpelling(name); first != "" {
		name = first
	} else {
		p.Unlisted = true
	}
	p.Given = append(p.Given, Option{Name: name})
}

// firstSpelling returns the name under which a list of a Syntax reports an option, or "" if it lacks it.
func (n Names) firstSpelling(name string) string {
	if !strings.Contains(string(n), name) {
		return ""
	}
	for entry := range strings.FieldsSeq(string(n)) {
		for spelling := range strings.SplitSeq(entry, ",") {
			if spelling == name {
				first, _, _ := strings.Cut(entry, ",")
				return first
			}
		}
	}
	return ""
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

// Last returns the value of the last of some options. It is empty if none is given.
func (o Options) Last(names Names) value.Text {
	last, _ := o.Get(names)
	return last
}

// All returns each value of an option that may be repeated.
func (o Options) All(names Names) (values []value.Text) {
	for _, option := range o.Given {
		if names.Has(option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}

// On reports whether a switch is given, and not as --name=false.
func (o Options) On(names Names) bool {
	last, given := o.Get(names)
	return given && last.String() != "false"
}

// Unclear reports whether the options may not be what they seem: one's name is unknown,
// or it has taken the next option for its value because a variable was empty.
func (o Options) Unclear() bool {
	return slices.ContainsFunc(o.Given, func(option Option) bool {
		return strings.Contains(option.Name, value.Hole) || strings.HasPrefix(option.Value.String(), "--")
	})
}

// Letters returns the letters of the short options that are given, in order.
func (o Options) Letters() string {
	var letters []byte
	for _, option := range o.Given {
		if len(option.Name) == 2 {
			letters = append(letters, option.Name[1])
		}
	}
	return string(letters)
}
