package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// field is a word after splitting, with the quoting of each of its bytes.
type field struct {
	text value.Text
	how  []quoting
}

func (f field) slice(start, end int) field { return field{f.text.Slice(start, end), f.how[start:end]} }

// expandField adds a field to a list, with its braces and wildcards expanded.
func (sh *shell) expandField(list []value.Text, p pieces) []value.Text {
	text := sh.keep(p.joined())
	special := func(own piece) bool {
		return own.how == bare && strings.ContainsAny(own.text.String(), "*?[{") || own.how == expanded && strings.ContainsAny(own.text.String(), "*?[")
	}
	if !slices.ContainsFunc(p, special) || text.String() == "[" || text.String() == "{}" {
		return append(list, text)
	}
	f := field{text: text}
	for _, own := range p {
		f.how = append(f.how, slices.Repeat([]quoting{own.how}, own.text.Len())...)
	}
	if len(f.how) != text.Len() {
		return append(list, text)
	}
	fields, ok := sh.braces(nil, f, 0)
	if !ok || len(fields) > 1 && sh.has(Posix) {
		return append(list, unknownWords(text))
	}
	for _, own := range fields {
		if own.text.Len() > 0 {
			list = append(list, sh.glob(own)...)
		}
	}
	return list
}

// unknownWords returns an unknown that may be any number of words.
func unknownWords(like value.Text) value.Text {
	return value.UnknownText(like).Marked(func(o *value.Origin) { o.Unquoted = true })
}

var sequence = regex.Lazy(`^(0|[1-9]\d{0,8})\.\.(0|[1-9]\d{0,8})$`)

// braces adds the fields that {a,b} and {1..3} make, from an offset on. It fails at any other sequence.
func (sh *shell) braces(list []field, f field, from int) ([]field, bool) {
	for open := from; open < len(f.how); open++ {
		if f.how[open] != bare || f.text.String()[open] != '{' {
			continue
		}
		items, end, ok := braceItems(f, open)
		if !ok || !sh.fits(len(list)+len(items)) || !sh.spend(len(items)*len(f.how)/8) {
			return nil, false
		}
		for _, item := range items {
			whole := field{value.Concat(f.text.Slice(0, open), item.text, f.text.From(end)), slices.Concat(f.how[:open], item.how, f.how[end:])}
			list, ok = sh.braces(list, whole, open)
			if !ok {
				return nil, false
			}
		}
		if items != nil {
			return list, true
		}
	}
	return append(list, f), true
}

// braceItems returns the items of the braces that open at an offset, and where they
// end. It returns none for braces that stand for themselves.
func braceItems(f field, open int) (items []field, end int, ok bool) {
	flat, depth, start := f.text.String(), 0, open+1
	for i := open; i < len(flat); i++ {
		switch {
		case f.how[i] != bare:
		case flat[i] == '{':
			depth++
		case flat[i] == ',' && depth == 1:
			items, start = append(items, f.slice(start, i)), i+1
		case flat[i] == '}' && depth > 1:
			depth--
		case flat[i] == '}' && items != nil:
			return append(items, f.slice(start, i)), i + 1, true
		case flat[i] == '}':
			match := sequence().FindStringSubmatch(flat[start:i])
			if match == nil || slices.ContainsFunc(f.how[start:i], func(how quoting) bool { return how != bare }) {
				return nil, 0, !strings.Contains(flat[start:i], "..") || slices.Contains(f.how[start:i], expanded)
			}
			first, _ := strconv.Atoi(match[1]) // matched as digits
			last, _ := strconv.Atoi(match[2])
			for n := first; n <= last && len(items) <= limit.ArrayItems.Max; n++ {
				digits := strconv.Itoa(n)
				items = append(items, field{value.Plain(digits), make([]quoting, len(digits))})
			}
			return items, i + 1, first <= last
		}
	}
	return nil, 0, true
}

// glob returns the files that a field matches.
func (sh *shell) glob(f field) []value.Text {
	flat := f.text.String()
	var pattern strings.Builder
	wild := -1
	for i := range len(flat) {
		special := strings.IndexByte(`*?[]\`, flat[i]) >= 0
		if special && f.how[i] == quoted {
			pattern.WriteByte('\\')
		} else if special && wild < 0 && (flat[i] == '*' || flat[i] == '?' || flat[i] == '[' && strings.Contains(flat[i:], "]")) {
			wild = i
		}
		pattern.WriteByte(flat[i])
	}
	// An option or an address is presumed to name no file.
	if wild < 0 || sh.has(noGlob) || flat[0] == '-' || strings.ContainsAny(flat[:wild], "=:{ ") {
		return []value.Text{f.text}
	}
	if f.text.Known() && !sh.has(oddGlobs) && sh.vars.Get("GLOBIGNORE") == nil {
		names, sure := Glob(sh.Machine, sh.folder(), pattern.String(), sh.here())
		switch {
		case len(names) > 0:
			matches := make([]value.Text, len(names))
			for i, name := range names {
				matches[i] = value.Plain(name)
			}
			return matches
		case sure && sh.has(nullGlob):
			return nil
		case sure:
			return []value.Text{f.text}
		}
	}
	// The known ends still say which files a program that gets it may change.
	tail := strings.LastIndexAny(flat, "*?]") + 1
	return []value.Text{value.Concat(f.text.Slice(0, wild), unknownWords(f.text), f.text.From(tail))}
}

// Glob returns the paths that match a pattern, in order. Where some are known to
// match, programs with no model are presumed to have added no others. With none, sure
// says whether there can be none.
func Glob(m *world.Machine, dir, pattern string, at *world.Site) (names []string, sure bool) {
	names, sure = []string{""}, true
	for i, part := range strings.Split(pattern, "/") {
		var next []string
		for _, name := range names {
			if i > 0 {
				name += "/"
			}
			if !strings.ContainsAny(part, "*?[") {
				next = append(next, name+unescape(value.Plain(part), "").String())
				continue
			}
			folder := world.Resolve(dir, name+".")
			// Any name that nothing has made shows whether something else may have been.
			sure = sure && m.Stat(folder+"/\x00", at).Kind == world.Absent
			for _, entry := range m.MayHold(folder, at) {
				matched := Match(part, entry)
				if matched == value.Maybe {
					notePatternSize(m, part, at)
					return nil, false
				}
				if matched == value.Yes && (entry[0] != '.' || part[0] == '.') {
					next = append(next, name+entry)
				}
			}
		}
		names = next
		if len(names) > limit.GlobMatches.Max {
			m.Cut("the files that "+pattern+" matches", limit.GlobMatches, at)
			return nil, false
		}
	}
	var found []string
	for _, name := range names {
		switch f := m.Stat(world.Resolve(dir, name), at); {
		case f.Kind == world.Unknown:
			return nil, false
		case f.Kind == world.Folder, f.Kind == world.Regular && !strings.HasSuffix(name, "/"):
			found = append(found, name)
		default:
			sure = sure && f.Kind != world.Unseen
		}
	}
	return found, sure
}
