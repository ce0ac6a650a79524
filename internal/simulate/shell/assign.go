package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// assign makes an assignment. It fails for a variable that is read-only.
func (sh *shell) assign(a *syntax.Assign, export bool) bool {
	if a.Name == nil {
		return true
	}
	old := never
	if a.Append || a.Index != nil || a.Array != nil {
		old = sh.get(a.Name.Value)
	} else if own := sh.vars.Get(sh.target(a.Name.Value)); own != nil {
		old = *own
	}
	v := sh.assigned(a, old)
	v.exported = export
	return sh.set(a.Name.Value, v)
}

// assigned returns what an assignment makes of a variable.
func (sh *shell) assigned(a *syntax.Assign, old variable) variable {
	if a.Array != nil {
		l := &list{keyed: old.list != nil && old.list.keyed}
		if a.Append {
			l = old.items(sh.Guard)
		}
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				l = sh.withElement(l, element.Index, sh.word(element.Value))
			} else if element.Value != nil {
				l = sh.withItems(l, sh.fields([]*syntax.Word{element.Value}))
			}
		}
		return array(l)
	}
	var text value.Text
	if a.Value == nil {
		// X=${{ matrix.unset }} is empty, but not for no reason.
		text = sh.source(a).From(sh.source(a).Len())
	} else {
		text = sh.word(a.Value)
	}
	if a.Value != nil && text.Key() != "" {
		text = text.Through("variable", a.Name.Value, sh.script.SpanAt(int(a.Pos().Offset()), int(a.End().Offset())))
		sh.announce(world.Assignment, value.Plain(a.Name.Value), text)
	}
	if a.Index != nil {
		l := old.items(sh.Guard)
		if a.Append {
			text = value.UnknownText(text)
		}
		return array(sh.withElement(l, a.Index, text))
	}
	if before, set := old.Under(sh.Guard); a.Append && set != value.No {
		text = sh.keep(value.Concat(before, text))
	}
	// This sets the first item of an array. Of a variable of which nothing is known, it makes a scalar.
	if l := old.list; l != nil && len(l.items) > 1 && !l.keyed {
		changed := *l
		changed.items = slices.Concat([]value.Text{text}, l.items[1:])
		return array(&changed)
	}
	return scalar(text)
}

// fits reports whether an array may grow to a size, and says so where it may not.
func (sh *shell) fits(size int) bool {
	if size > limit.ArrayItems.Max {
		sh.Cut("the items of an array", limit.ArrayItems, sh.here())
	}
	return size <= limit.ArrayItems.Max && sh.spend(size/8)
}

func (sh *shell) withItems(l *list, items []value.Text) *list {
	if l.keyed || !sh.fits(len(l.items)+len(items)) {
		return vagueList(items...)
	}
	grown := &list{items: slices.Concat(l.items, items), vague: l.vague, sure: l.sure}
	// An unknown among the words may have been any number of them.
	if i := slices.IndexFunc(items, func(t value.Text) bool { return t.Has(isUnquoted) }); i >= 0 && !l.vague {
		grown.vague, grown.sure = true, len(l.items)+i
	}
	return grown
}

func (sh *shell) withElement(l *list, index syntax.ArithmExpr, item value.Text) *list {
	i, keys := -1, l.keys
	if l.keyed {
		if key := sh.key(index); key.Known() {
			i = slices.Index(keys, key.String())
			if i < 0 {
				i, keys = len(keys), append(slices.Clip(keys), key.String())
			}
		}
	} else if n := sh.arithmetic(index); n.known {
		i = n.value
	}
	if l.vague || i < 0 || i > len(l.items) || !sh.fits(len(l.items)+1) {
		return &list{items: []value.Text{value.UnknownText(item)}, vague: true, keyed: l.keyed}
	}
	return &list{items: slices.Concat(l.items[:i], []value.Text{item}, l.items[min(i+1, len(l.items)):]), keys: keys, keyed: l.keyed}
}

// declaration is what the flags of export, local, readonly or declare ask for.
type declaration struct {
	on, off string
	local   bool
}

// declare handles export, local, readonly and declare.
func (sh *shell) declare(clause *syntax.DeclClause) world.Status {
	variant := clause.Variant.Value
	d := declaration{local: sh.calls > 0 && sh.hidden != nil && variant != "export" && variant != "readonly"}
	switch variant {
	case "export":
		d.on = "x"
	case "readonly":
		d.on = "r"
	case "nameref":
		d.on = "n"
	}
	// Every value is expanded before the first is assigned.
	var few [4]func() bool
	steps, status := few[:0], world.Succeeded
	for _, a := range clause.Args {
		if a.Name != nil && strings.Contains(d.on, "f") && strings.Contains(d.on, "x") {
			sh.exportFunction(a.Name.Value)
		}
		if a.Name != nil {
			v, old := variable{}, sh.get(a.Name.Value)
			if d.local && sh.hidden.find(a.Name.Value) == nil {
				old = unset
			}
			if strings.Contains(d.on, "A") && (old.list == nil || !old.list.keyed) {
				old = array(&list{keyed: true})
			}
			if !a.Naked {
				v = sh.assigned(a, old)
			}
			steps = append(steps, func() bool { return sh.declareOne(d, a.Name.Value, v, !a.Naked) })
			continue
		}
		for _, word := range sh.fields([]*syntax.Word{a.Value}) {
			name, text, assigns := word.Cut("=")
			switch flat := name.String(); {
			case flat == "-":
				return sh.abandon("local -")
			case flat == "-n" && variant == "export":
				d.on, d.off = "", "x"
			case strings.HasPrefix(flat, "-"):
				d.on, d.local = d.on+flat[1:], d.local && !strings.Contains(flat, "g")
			case strings.HasPrefix(flat, "+"):
				d.off += flat[1:]
			case syntax.ValidName(flat) && strings.HasPrefix(text.String(), "(") && strings.ContainsAny(d.on, "aA"):
				steps = append(steps, func() bool { return sh.declareOne(d, flat, unknown, true) })
			case syntax.ValidName(flat):
				steps = append(steps, func() bool { return sh.declareOne(d, flat, scalar(text), assigns) })
			case !name.Known() || strings.ContainsAny(flat, "[+"):
				sh.skipUnknownCode("the names that "+variant+" is given", word)
			default:
				status = world.Undecided
			}
		}
	}
	if strings.ContainsAny(d.on, "fFp") || len(clause.Args) == 0 {
		if variant == "export" || variant == "readonly" {
			return world.Succeeded
		}
		sh.print(value.UnknownText())
		return world.Undecided
	}
	for _, step := range steps {
		if !step() {
			status = world.Undecided
		}
	}
	return status
}

// exportedFunctions holds the definitions that a new bash starts with.
const exportedFunctions = world.Hidden + "functions"

func (sh *shell) exportFunction(name string) {
	if f := sh.functions.Get(name); f != nil && f.body != nil {
		earlier, _ := sh.env.Get(exportedFunctions, sh.Guard)
		if !sh.env.Has(exportedFunctions) {
			earlier = value.Text{}
		}
		sh.env = sh.env.Set(exportedFunctions, sh.keep(value.Concat(earlier, value.Plain(name+"() "), f.unit.source(f.body), value.Plain("\n"))))
	}
}

func (sh *shell) declareOne(d declaration, name string, v variable, assigns bool) bool {
	if d.local && !sh.stored(name).readOnly && sh.hide(name) {
		fresh := unset
		fresh.exported = sh.stored(name).exported
		// dash leaves the outer value in a new local.
		if sh.has(Posix) && sh.stored(name).Missing.Empty() != value.No {
			fresh.Variable = unknown.Variable
		}
		sh.vars = sh.vars.With(name, &fresh)
	}
	if !strings.Contains(d.on, "n") {
		name = sh.target(name)
		if name == "" {
			sh.forgetVariables()
			return true
		}
	}
	old := sh.stored(name)
	if old.readOnly && assigns {
		return false
	}
	switch {
	case assigns:
	case strings.ContainsAny(d.on, "aA") && old.list == nil && old.Missing.Empty() == value.No:
		v = array(&list{keyed: strings.Contains(d.on, "A")})
	default:
		v = old
	}
	wants := func(letters string, was bool) bool {
		return strings.ContainsAny(d.on, letters) || was && !strings.ContainsAny(d.off, letters)
	}
	v.attributes = attributes{wants("x", old.exported || assigns && sh.has(allExport)), wants("r", old.readOnly), wants("iluc", old.converts), wants("n", old.refers)}
	if assigns && (v.converts || sh.uncertain) {
		v.Variable, v.list = world.Variable{Text: value.UnknownText(v.Text)}, nil
	}
	sh.put(name, v)
	return true
}

func (sh *shell) unsetBuiltin(args []value.Text) world.Status {
	flags, names := flagsOf(args)
	for _, word := range names {
		name, _, element := strings.Cut(word.String(), "[")
		if !strings.Contains(flags, "n") {
			name = sh.target(name)
		}
		switch old := sh.stored(name); {
		case strings.Contains(flags, "f"), !strings.Contains(flags, "v") && sh.functions.Get(name) != nil && old.Missing.Empty() == value.No:
			sh.functions = sh.functions.With(name, nil)
		case name == "" || strings.Contains(name, value.Hole):
			sh.skipUnknownCode("the names that unset is given", word)
		case old.readOnly:
			return world.Undecided
		case element:
			sh.set(name, array(&list{items: []value.Text{value.UnknownText(old.Text)}, vague: true, keyed: old.list != nil && old.list.keyed}))
		case sh.hiddenByCaller(name):
			// This uncovers the variable that the caller's local hides.
			sh.put(name, unknown)
		default:
			sh.put(name, unset)
		}
	}
	return world.Succeeded
}

func (sh *shell) hiddenByCaller(name string) bool {
	for h := sh.hidden; h != nil; h = h.outer {
		if h.find(name) != nil {
			return h != sh.hidden
		}
	}
	return false
}

// skipUnknownCode notes something that may set any variable.
func (sh *shell) skipUnknownCode(what string, text value.Text) {
	sh.Skip(&world.NotFollowed{Site: *sh.here(), What: what, Reason: world.UnknownCode, Inputs: []value.Text{text}, SetsVariables: true})
	sh.forgetVariables()
}
