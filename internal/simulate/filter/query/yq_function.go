package query

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

func (y yq) function(f *Filter, in *Data) []*Data {
	arg := func() *Data { return y.only(y.read(f.args[0], in)) }
	switch f.signature() {
	case "../0":
		return y.descend(in)
	case "select/1":
		if slices.ContainsFunc(y.read(f.args[0], in), y.decide) {
			return one(in)
		}
		return nil
	case "with/2":
		for _, target := range (yq{Session: y.Session}).eval(f.args[0], one(in)) {
			y.eval(f.args[1], one(target))
		}
		return one(in)
	case "del/1":
		y.remove(in, y.read(f.args[0], in))
		return one(in)
	case "map/1":
		mapped := y.mapItems(f.args[0], y.list(in))
		mapped.style = in.style
		return one(mapped)
	case "with_entries/1":
		y.Require(in.kind == value.Object)
		made := y.fromEntries(y.mapItems(f.args[0], y.copyOf(y.entries(in)).items))
		made.marked = in.marked
		return one(made)
	case "env/1", "strenv/1":
		return one(y.environment(f.name, arg().flat()))
	case "has/1":
		y.Require(in.kind == value.Object || in.kind == value.Array && !strings.HasPrefix(arg().flat(), "-") || in.kind != value.Unknown && !in.isCollection())
		return one(boolean(in.isCollection() && y.member(in, arg()) >= 0))
	case "join/1":
		return one(y.join(in, y.scalar(arg()).text, bare))
	case "split/1":
		return one(y.split(in, arg()))
	case "test/1":
		return one(boolean(y.matches(in, arg(), false, 1) != nil))
	case "sub/1", "sub/2":
		return one(y.replace(f, in))
	case "contains/1":
		part := arg()
		return one(boolean(y.Require(in.kind == part.kind && y.allStrings(in, part)) && y.contains(in, part)))
	case "to_json/1", "tojson/1":
		y.Require(arg().flat() == "0")
		return one(String(y.JSON(y.AsJSON(in), "", false)))
	}
	y.Require(f.args == nil && in.kind != value.Unknown)
	return one(y.convert(f.name, in))
}

func (y yq) mapItems(f *Filter, items []*Data) *Data {
	if items == nil {
		return Array(nil)
	}
	return Array(y.copies(y.eval(f, items)))
}

// allStrings reports whether each value is a known string, or an array of them.
func (y yq) allStrings(all ...*Data) bool {
	return !slices.ContainsFunc(all, func(d *Data) bool {
		return !y.spend(1+len(d.items)) || !d.isKnownString() && (d.kind != value.Array || slices.ContainsFunc(d.items, func(item *Data) bool { return !item.isKnownString() }))
	})
}

func (y yq) remove(from *Data, gone []*Data) {
	left := map[*Data]bool{}
	for _, d := range gone {
		left[d] = true
	}
	y.measure(from)
	var sweep func(d *Data)
	sweep = func(d *Data) {
		y.Require(!d.decorated())
		*d = *d.keep(func(i int) bool {
			defer delete(left, d.items[i])
			return !left[d.items[i]]
		})
		for _, item := range d.items {
			if item.isCollection() {
				sweep(item)
			}
		}
	}
	if y.Require(from.isCollection()) {
		sweep(from)
	}
	y.Require(len(left) == 0)
}

func (y yq) environment(function, name string) *Data {
	text, _ := y.Getenv(name)
	switch {
	case function == "strenv":
		return String(text)
	case !text.Known():
		return unknown(text)
	}
	d := y.copyOf(y.only(y.ReadYAML(text)))
	d.document = nil
	return d
}

// replace is sub, which replaces every match.
func (y yq) replace(f *Filter, in *Data) *Data {
	args := f.args
	if args[0].form == operation && args[0].name == "," && len(args) == 1 {
		args = args[0].args
	}
	if !y.Require(len(args) == 2) {
		return in
	}
	pattern, with := y.only(y.read(args[0], in)), y.only(y.read(args[1], in))
	y.Require(with.kind == value.String && !strings.Contains(with.flat(), "$"))
	return y.substitute(in, pattern, false, -1, func([]int) value.Text { return with.text })
}

// convert runs a function that has no arguments.
func (y yq) convert(name string, in *Data) *Data {
	var made *Data
	switch name {
	case "length":
		if in.isCollection() || in.kind == value.Null {
			return integer(len(in.items))
		}
		y.Require(in.text.Known())
		return integer(in.text.Len())
	case "not":
		return boolean(!y.decide(in))
	case "any", "all":
		return y.quantify(name == "any", y.list(in))
	case "keys":
		return y.copyOf(y.keysOf(in))
	case "to_entries":
		return y.copyOf(y.entries(in))
	case "from_entries":
		return y.copyOf(y.fromEntries(in))
	case "tostring", "to_string":
		return String(y.scalar(in).text)
	case "@json":
		return String(y.JSON(y.AsJSON(in), "", false))
	case "to_json", "tojson":
		return String(value.Concat(y.JSON(y.AsJSON(in), "  ", false), value.Plain("\n")))
	case "trim":
		y.Require(isASCII(in))
		made = String(in.text.Trim(" \t\n\v\f\r"))
	case "upcase", "ascii_upcase":
		made = y.mapped(in, strings.ToUpper)
	case "downcase", "ascii_downcase":
		made = y.mapped(in, strings.ToLower)
	case "reverse":
		made = y.reversed(in)
	case "flatten":
		made = Array(y.each(y.list(in), y.flattened))
	case "sort":
		y.Require(y.allStrings(in) && !slices.ContainsFunc(in.items, func(d *Data) bool { return strings.Contains(d.flat(), "T") && oddlyTyped.MatchString(d.flat()) }))
		made = Array(y.each(y.grouped(in, func(d *Data) *Data { return d }), members))
	case "unique":
		seen := map[string]bool{}
		y.Require(y.allStrings(in) && in.kind == value.Array)
		made = in.keep(func(i int) bool {
			defer func() { seen[in.items[i].flat()] = true }()
			return !seen[in.items[i].flat()]
		})
	default:
		return y.lose()
	}
	made = y.copyOf(made)
	made.style, made.marked = in.style, in.marked
	return made
}
