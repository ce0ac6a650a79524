package filter

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var grepModel = model{
	syntax: world.Syntax{
		Switches: `-E,--extended-regexp -F,--fixed-strings -G,--basic-regexp -P,--perl-regexp -i,--ignore-case
			-v,--invert-match -w,--word-regexp -x,--line-regexp -o,--only-matching -q,--quiet,--silent
			-s,--no-messages -c,--count -l,--files-with-matches -n,--line-number -h,--no-filename
			-H,--with-filename -a,--text`,
		Valued:   "-e,--regexp -f,--file -m,--max-count -A,--after-context -B,--before-context -C,--context",
		Attached: "--color,--colour",
	},
	acts: true, run: grep,
}

// search is what grep is asked to do with each file.
type search struct {
	*call
	pattern             *posix.Matcher
	most, before, after int
	named, inverts      bool
	// printed means that a group of lines with context has been printed.
	printed bool
}

func (c *call) grepPattern() (pattern *posix.Matcher, files []value.Text) {
	patterns, files := c.All("-e"), c.Operands
	if c.Has("-f") {
		patterns = append(patterns, c.lines(c.All("-f"))...)
	} else if patterns == nil && len(files) > 0 {
		patterns, files = files[:1], files[1:]
	}
	extended, fixed := c.Has("-E") || c.Name() == "egrep", c.Has("-F") || c.Name() == "fgrep"
	var branches []string
	for branch := range strings.SplitSeq(value.Join(patterns, "\n").String(), "\n") {
		if fixed {
			branch = regexp.QuoteMeta(branch)
		} else if !c.Has("-P") && posix.Compile(branch, extended, false) == nil {
			return nil, files
		}
		branches = append(branches, branch)
	}
	kinds := slices.DeleteFunc([]bool{extended, fixed, c.Has("-P"), c.Has("-G")}, func(b bool) bool { return !b })
	if patterns == nil || len(kinds) > 1 || c.missed {
		return nil, files
	}
	if c.Has("-P") {
		if len(branches) > 1 || c.Has("-x -w") {
			return nil, files
		}
		return posix.CompilePerl(branches[0], c.Has("-i")), files
	}
	form := asBasic
	extended = extended || fixed
	if extended {
		form = strings.Clone
	}
	expr := strings.Join(branches, form("|"))
	if c.Has("-x") {
		expr = form("^(") + expr + form(")$")
	} else if c.Has("-w") {
		if whole := posix.Regexp(expr, extended, false); whole == nil || whole.MatchString("") {
			return nil, files
		}
		expr = form(`(^|\W)(`) + expr + form(`)(\W|$)`)
	}
	return posix.Compile(expr, extended, c.Has("-i")), files
}

func grep(c *call) world.Status {
	pattern, files := c.grepPattern()
	context := c.count("-C", 0)
	s := search{
		call: c, pattern: pattern, most: c.count("-m", math.MaxInt), before: c.count("-B", context), after: c.count("-A", context),
		named: c.Has("-H") || len(files) > 1 && !c.Has("-h"), inverts: c.Has("-v"),
	}
	if c.refused || pattern == nil || s.most == 0 || c.Has("-o") && c.Has("-w -A -B -C") || c.Has("-H") && c.Has("-h") ||
		!slices.Contains([]string{"", "auto", "never"}, c.Last("--color").String()) {
		return c.refuse()
	}
	found := value.No
	for _, name := range orStdin(files) {
		if text, ok := c.read(name); ok {
			found = found.Or(s.file(name, c.split(text)))
		}
	}
	if c.missed && !c.Has("-q") {
		return world.Failed
	}
	return world.StatusOf(found)
}

func (s *search) file(name value.Text, lines []value.Text) value.Truth {
	if name.String() == "-" {
		name = value.Plain("(standard input)")
	}
	selected, found, count := make([]value.Truth, len(lines)), value.No, 0
	silent := s.Has("-q") || !s.Stdout.Read()
	for i, line := range lines {
		selected[i] = value.No
		if count >= s.most || silent && found == value.Yes {
			continue
		}
		selected[i] = s.pattern.Match(line.String(), s.spend)
		if s.inverts {
			selected[i] = selected[i].Not()
		}
		found = found.Or(selected[i])
		if selected[i] == value.Yes {
			count++
		}
	}
	switch {
	case silent:
	case s.Has("-l") && found == value.Yes:
		s.println(name)
	case slices.Contains(selected, value.Maybe) && s.Has("-l -c -m -n -A -B -C"):
		s.printUnknown()
	case s.Has("-l"):
	case s.Has("-c"):
		if s.named {
			s.out.Add(name, value.Plain(":"))
		}
		s.println(value.Derived(strconv.Itoa(count), s.inputs...))
	default:
		s.printLines(name, lines, selected)
	}
	return found
}

func (s *search) printLines(name value.Text, lines []value.Text, selected []value.Truth) {
	numbered, onlyMatches, grouped := s.Has("-n"), s.Has("-o"), s.Has("-A -B -C")
	next, end := -1, 0
	show := func(i int, separator string, text value.Text) {
		if grouped && s.printed && i != next {
			s.out.AddString("--\n")
		}
		if s.named {
			s.out.Add(name, value.Plain(separator))
		}
		if numbered {
			s.out.AddString(strconv.Itoa(i+1) + separator)
		}
		s.println(text)
		s.printed, next = true, i+1
	}
	for i, line := range lines {
		switch {
		case selected[i] == value.Maybe:
			s.println(value.UnknownText(line, s.unknown()))
		case selected[i] == value.No:
			if i < end {
				show(i, "-", line)
			}
		case onlyMatches:
			matches, ok := s.pattern.Find(line.String(), -1, s.spend)
			if !ok {
				s.printUnknown()
			}
			for _, match := range matches {
				if match[0] < match[1] {
					show(i, ":", line.Slice(match[0], match[1]))
				}
			}
		default:
			for j := max(0, next, i-s.before); j < i; j++ {
				show(j, "-", lines[j])
			}
			show(i, ":", line)
			end = i + 1 + s.after
		}
	}
}

var asBasic = strings.NewReplacer("(", `\(`, ")", `\)`, "|", `\|`).Replace
