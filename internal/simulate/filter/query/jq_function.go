package query

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// derived holds the functions that follow from the others, by name and count of
// arguments. An argument's value is $a.
var derived = sync.OnceValue(func() map[string]*Filter {
	parsed := map[string]*Filter{}
	for name, text := range map[string]string{
		"add/0":        `reduce .[] as $item (null; . + $item)`,
		"all/0":        `all(.[]; .)`,
		"any/0":        `any(.[]; .)`,
		"first/0":      `.[0]`,
		"last/0":       `.[-1]`,
		"not/0":        `if . then false else true end`,
		"sort/0":       `sort_by(.)`,
		"unique/0":     `unique_by(.)`,
		"min/0":        `min_by(.)`,
		"max/0":        `max_by(.)`,
		"values/0":     `select(. != null)`,
		"strings/0":    `select(type == "string")`,
		"numbers/0":    `select(type == "number")`,
		"arrays/0":     `select(type == "array")`,
		"objects/0":    `select(type == "object")`,
		"@json/0":      `tojson`,
		"@text/0":      `tostring`,
		"inside/1":     `. as $part | $a | contains($part)`,
		"in/1":         `. as $key | $a | has($key)`,
		"range/1":      `range(0; $a)`,
		"test/1":       `test($a; "")`,
		"split/1":      `if type == "string" then . / $a else error end`,
		"startswith/1": `if $a | type == "string" then .[:$a | length] + "" == $a else error end`,
		"endswith/1":   `if $a == "" then startswith($a) else .[0 - ($a + "" | length):] + "" == $a end`,
		"ltrimstr/1":   `if startswith($a) then .[$a | length:] else . end`,
		"rtrimstr/1":   `if endswith($a) and $a != "" then .[:0 - ($a | length)] elif $a != "" then . else error end`,
	} {
		s := Session{Spend: func(int) bool { return true }}
		parsed[name] = s.ParseJQ(value.Plain(text))
	}
	return parsed
})

func (f *Filter) signature() string { return f.name + "/" + strconv.Itoa(len(f.args)) }

func (s *Session) jqFunction(f *Filter, in *Data) []*Data {
	signature := f.signature()
	if own := s.lookUp(signature); own != nil && own.body != nil {
		return s.inScope(own.outer, func() []*Data { return s.JQ(own.body, in) })
	}
	if results, ok := s.generate(signature, f.args, in); ok {
		return results
	}
	args := make([]*Data, len(f.args))
	for i, arg := range f.args {
		// The replacement's input is an object of the named groups, and those are not followed.
		if i == 1 && strings.HasSuffix(f.name, "sub") {
			args[i] = s.only(s.JQ(arg, object()))
		} else {
			args[i] = s.only(s.JQ(arg, in))
		}
	}
	switch body := derived()[signature]; {
	case s.lost:
		return nil
	case body != nil:
		var scope *variable
		for _, arg := range args {
			scope = &variable{name: "a", data: arg}
		}
		return s.inScope(scope, func() []*Data { return s.JQ(body, in) })
	case signature == "range/2":
		return s.count(args[0], args[1])
	case len(args) == 0:
		return one(s.convert(f.name, in))
	}
	return one(s.compute(signature, in, args))
}

// generate runs a function that takes filters, or that gives any number of results.
func (s *Session) generate(signature string, args []*Filter, in *Data) (results []*Data, ok bool) {
	apply := func(d *Data) []*Data { return s.JQ(args[len(args)-1], d) }
	switch signature {
	case "empty/0":
	case "../0":
		results = s.descend(in)
	case "inputs/0":
		results, s.Inputs = s.Inputs, nil
	case "select/1":
		results = s.each(apply(in), func(d *Data) []*Data {
			if s.decide(d) {
				return one(in)
			}
			return nil
		})
	case "map/1":
		s.Require(in.isCollection())
		results = one(Array(s.each(in.items, apply)))
	case "map_values/1":
		results = s.assign(&Filter{name: "|=", args: []*Filter{{form: iterate, args: []*Filter{{}}}, args[0]}}, in)
	case "with_entries/1":
		results = one(s.fromEntries(Array(s.each(s.entries(in).items, apply))))
	case "del/1":
		results = one(s.without(in, s.paths(args[0], in, Array(nil))))
	case "first/1":
		s.Require(!args[0].Calls("inputs"))
		results = apply(in)
		results = results[:min(1, len(results))]
	case "all/1", "any/1":
		s.Require(in.isCollection())
		results = one(s.quantify(signature == "any/1", s.each(in.items, apply)))
	case "all/2", "any/2":
		results = one(s.quantify(signature == "any/2", s.each(s.JQ(args[0], in), apply)))
	case "IN/1":
		results = one(boolean(s.position(Array(apply(in)), in) >= 0))
	case "sort_by/1", "group_by/1", "unique_by/1", "min_by/1", "max_by/1":
		results = one(s.order(signature, s.grouped(in, func(d *Data) *Data { return Array(apply(d)) })))
	default:
		return nil, false
	}
	return results, true
}

// quantify says whether any of some values is true, or else whether all are.
func (s *Session) quantify(some bool, all []*Data) *Data {
	answer := value.TruthOf(!some)
	for _, d := range all {
		if some {
			answer = answer.Or(d.Truth())
		} else {
			answer = answer.And(d.Truth())
		}
	}
	return ofTruth(answer)
}

func (s *Session) order(signature string, groups []*Data) *Data {
	sorted := Array(s.each(groups, members))
	switch signature {
	case "group_by/1":
		return Array(groups)
	case "unique_by/1":
		return Array(s.each(groups, func(group *Data) []*Data { return group.items[:1] }))
	case "min_by/1":
		return s.get(sorted, integer(0))
	case "max_by/1":
		return s.get(sorted, integer(-1))
	}
	return sorted
}

func (s *Session) count(from, to *Data) (numbers []*Data) {
	first, firstOK := from.whole()
	end, endOK := to.whole()
	if s.Require(firstOK && endOK) && s.within(limit.Nodes, end-first) {
		for n := first; n < end && s.spend(4); n++ {
			numbers = append(numbers, integer(n))
		}
	}
	return numbers
}

var typeNames = [...]string{"null", "boolean", "number", "string", "array", "object"}

// convert runs a function that has no arguments.
func (s *Session) convert(name string, in *Data) *Data {
	switch {
	case name == "tostring":
		return String(s.Raw(in, "", false))
	case name == "tojson":
		return String(s.JSON(in, "", false))
	case in.kind == value.Unknown:
		return s.lose()
	}
	switch name {
	case "type":
		return plain(typeNames[in.kind])
	case "length":
		return s.length(in)
	case "keys_unsorted":
		return s.keysOf(in)
	case "keys":
		return Array(s.each(s.grouped(s.keysOf(in), func(d *Data) *Data { return d }), members))
	case "to_entries":
		return s.entries(in)
	case "from_entries":
		return s.fromEntries(in)
	case "reverse":
		return s.reversed(in)
	case "flatten":
		return Array(s.each(s.list(in), s.flattened))
	case "fromjson":
		if s.Require(in.kind == value.String) {
			return s.ReadOneJSON(in.text)
		}
	case "tonumber":
		s.Require(plainNumber.MatchString(in.flat()))
		return &Data{kind: value.Number, text: in.text}
	case "floor", "ceil":
		if s.Require(in.kind == value.Number); name == "ceil" {
			return number(math.Ceil(in.float()), in.text)
		}
		return number(math.Floor(in.float()), in.text)
	case "ascii_downcase":
		return s.mapped(in, strings.ToLower)
	case "ascii_upcase":
		return s.mapped(in, strings.ToUpper)
	case "@tsv", "@csv", "@sh":
		return s.row(name, in)
	}
	return s.lose()
}

func (s *Session) length(d *Data) *Data {
	switch {
	case !d.text.Known():
		return unknown(d.text)
	case d.kind == value.String && s.strings(d):
		return integer(utf8.RuneCountInString(d.flat()))
	}
	s.Require(d.isCollection() || d.kind == value.Null)
	return integer(len(d.items))
}

// row prints an array for a table or a shell, unless a cell needs an escape.
func (s *Session) row(format string, in *Data) *Data {
	separator, mark := "\t", ""
	switch format {
	case "@csv":
		separator, mark = ",", `"`
	case "@sh":
		if separator, mark = " ", "'"; in.kind != value.Array {
			in = Array(one(in))
		}
		s.Require(!slices.ContainsFunc(in.items, func(d *Data) bool { return d.kind == value.Null }))
	}
	return s.join(in, value.Plain(separator), func(d *Data) value.Text {
		if s.Require(!strings.ContainsAny(d.flat(), "\t\r\n\\"+mark)); d.kind != value.String {
			return d.text
		}
		return value.Concat(value.Plain(mark), d.text, value.Plain(mark))
	})
}

// compute runs a function whose arguments are values.
func (s *Session) compute(signature string, in *Data, args []*Data) *Data {
	switch signature {
	case "has/1":
		s.Require(args[0].float() >= 0 || args[0].kind == value.String)
		return boolean(s.member(in, args[0]) >= 0)
	case "join/1":
		s.Require(args[0].kind == value.String)
		return s.join(in, args[0].text, bare)
	case "contains/1":
		return boolean(s.Require(in.kind == args[0].kind && in.kind != value.Bool) && s.known(in, args[0]) && s.contains(in, args[0]))
	case "index/1":
		s.Require(in.kind == value.Array && args[0].kind != value.Array)
		if i := s.position(in, args[0]); i >= 0 {
			return integer(i)
		}
		return Null()
	case "test/2":
		s.Require(args[1].isKnownString() && strings.Trim(args[1].flat(), "ig") == "")
		return boolean(s.matches(in, args[0], strings.Contains(args[1].flat(), "i"), 1) != nil)
	case "sub/2", "gsub/2":
		n := 1
		if s.Require(args[1].kind == value.String); signature == "gsub/2" {
			// Older releases search again in what is left, where an anchor would match anew.
			n = -1
			s.Require(!strings.Contains(strings.ReplaceAll(args[0].flat(), "[^", ""), "^") && !strings.Contains(args[0].flat(), `\b`))
		}
		return s.substitute(in, args[0], false, n, func([]int) value.Text { return args[1].text })
	}
	return s.lose()
}
