package builds

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// dockerfile is what a Dockerfile says about images and build arguments.
type dockerfile struct {
	escape byte
	// globals are the ARGs above the first FROM.
	globals []declaration
	stages  []*stage
	// refused means that the file cannot be followed, for the reason given.
	refused bool
	reason  world.Reason
}

// declaration is one name of an ARG.
type declaration struct {
	name, preset value.Text
	hasPreset    bool
}

type stage struct {
	// name is in lower case, or "".
	name                 string
	from, base, platform value.Text
	// sources are the stages and images that it copies or mounts from.
	sources []value.Text
	args    []declaration
	// lines are its instructions after the FROM, with their here-documents.
	lines []value.Text
}

var (
	directive     = regex.Lazy(`^\s*#\s*(?i:(syntax|escape|check))\s*=\s*(.+?)\s*$`)
	usualFrontend = regex.Lazy(`(^|/)docker/dockerfile(-upstream)?([:@\s]|$)`)
	heredocStart  = regex.Lazy(`^\d*<<(-?)([^<]*)$`)
	keywords      = strings.Fields(`ADD ARG CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL MAINTAINER
		ONBUILD RUN SHELL STOPSIGNAL USER VOLUME WORKDIR`)
)

func parseDockerfile(text value.Text) *dockerfile {
	d, lines := &dockerfile{escape: '\\'}, text.Lines()
	for _, line := range lines {
		match := directive().FindStringSubmatch(line.String())
		if match == nil {
			break
		}
		switch name := strings.ToLower(match[1]); {
		case name == "escape" && match[2] == "`":
			d.escape = '`'
		case name == "syntax" && !usualFrontend().MatchString(match[2]):
			return d.refuse(world.Unsupported)
		}
	}
	for len(lines) > 0 && !d.refused {
		var line value.Text
		line, lines = d.joined(lines)
		if line.Len() > 0 {
			lines = d.instruction(line, lines)
		}
	}
	if d.stages == nil {
		d.refuse(world.Unparsed)
	}
	return d
}

func (d *dockerfile) refuse(why world.Reason) *dockerfile {
	if !d.refused {
		d.refused, d.reason = true, why
	}
	return d
}

// joined returns the next instruction as one line, and the lines after it.
func (d *dockerfile) joined(lines []value.Text) (value.Text, []value.Text) {
	var b value.Builder
	for i, line := range lines {
		if content := strings.TrimSpace(line.String()); content == "" || content[0] == '#' {
			continue
		}
		before, goesOn := strings.CutSuffix(strings.TrimRight(line.String(), " \t"), string(d.escape))
		if !goesOn || strings.HasSuffix(before, string(d.escape)) {
			b.Add(line)
			return b.Text().TrimSpace(), lines[i+1:]
		}
		b.Add(line.Slice(0, len(before)))
	}
	return b.Text().TrimSpace(), nil
}

// instruction takes in one instruction, and returns the lines after its here-documents.
func (d *dockerfile) instruction(line value.Text, rest []value.Text) []value.Text {
	all := words(line, d.escape)
	deferred := len(all) > 1 && strings.EqualFold(all[0].String(), "ONBUILD")
	if deferred {
		all = all[1:]
	}
	keyword, all := strings.ToUpper(all[0].String()), all[1:]
	switch {
	case strings.Contains(keyword, value.Hole):
		d.refuse(world.UnknownCode)
	case !slices.Contains(keywords, keyword), d.stages == nil && keyword != "ARG" && keyword != "FROM":
		d.refuse(world.Unparsed)
	case keyword == "FROM":
		d.from(line, all)
	case d.stages == nil:
		d.globals = append(d.globals, declarations(all)...)
	default:
		s := d.stages[len(d.stages)-1]
		s.lines = append(s.lines, line)
		if keyword == "ARG" {
			s.args = append(s.args, declarations(all)...)
		}
		if keyword == "RUN" || keyword == "COPY" || keyword == "ADD" {
			// An ONBUILD runs only in a build that starts from this stage.
			if !deferred {
				s.sources = append(s.sources, sources(all)...)
			}
			return d.heredocs(s, all, rest)
		}
	}
	return rest
}

func (d *dockerfile) from(line value.Text, all []value.Text) {
	s := &stage{from: line}
	for ; len(all) > 0 && strings.HasPrefix(all[0].String(), "--"); all = all[1:] {
		if name, given, _ := all[0].Cut("="); name.String() == "--platform" {
			s.platform = given
		}
	}
	switch {
	case len(all) == 3 && !all[2].Known():
		d.refuse(world.UnknownCode)
	case len(all) == 3 && strings.EqualFold(all[1].String(), "AS"):
		s.base, s.name = all[0], strings.ToLower(all[2].String())
	case len(all) == 1:
		s.base = all[0]
	default:
		d.refuse(world.Unparsed)
	}
	d.stages = append(d.stages, s)
}

func declarations(all []value.Text) []declaration {
	declared := make([]declaration, len(all))
	for i, word := range all {
		declared[i].name, declared[i].preset, declared[i].hasPreset = word.Cut("=")
	}
	return declared
}

// sources returns what the --from and --mount options of an instruction name.
func sources(all []value.Text) (named []value.Text) {
	for _, word := range all {
		name, given, _ := word.Cut("=")
		switch flat := name.String(); {
		case !strings.HasPrefix(flat, "--"):
			return named
		case flat == "--from":
			named = append(named, given.Trim(`"'`))
		case flat == "--mount":
			for _, field := range given.Trim(`"'`).Split(",") {
				if key, from, _ := field.Cut("="); strings.EqualFold(key.String(), "from") {
					named = append(named, from.Trim(`"'`))
				}
			}
		}
	}
	return named
}

// heredocs passes over the here-documents that an instruction's words start.
func (d *dockerfile) heredocs(s *stage, all, rest []value.Text) []value.Text {
	for i, word := range all {
		match := heredocStart().FindStringSubmatch(word.String())
		if match == nil {
			continue
		}
		end, indent := match[2], strings.Replace(match[1], "-", "\t", 1)
		if end == "" && indent == "" && i+1 < len(all) {
			end = all[i+1].String()
		}
		end = strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(end)
		if end == "" {
			continue
		}
		isEnd := func(line value.Text) bool { return strings.TrimLeft(line.String(), indent) == end }
		length := slices.IndexFunc(rest, isEnd)
		if length < 0 {
			d.refuse(world.Unparsed)
			return nil
		}
		s.lines, rest = append(s.lines, rest[:length]...), rest[length+1:]
	}
	return rest
}

// words splits a line at the white space outside quotes. The words keep their quotes.
func words(line value.Text, escape byte) (all []value.Text) {
	flat, start := line.String(), 0
	var quote byte
	for i := 0; i < len(flat); i++ {
		switch c := flat[i]; {
		case c == escape && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == ' ' || c == '\t':
			if i > start {
				all = append(all, line.Slice(start, i))
			}
			start = i + 1
		}
	}
	return append(all, line.From(start))
}
