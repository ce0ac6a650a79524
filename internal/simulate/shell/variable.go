package shell

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// variable is immutable. An array has its items in list.
type variable struct {
	world.Variable
	list *list
	attributes
}

type attributes struct {
	exported, readOnly bool
	// converts means that what is assigned is changed in a way that is not implemented, as by declare -i.
	converts bool
	// refers means that the text names the variable that is meant.
	refers bool
}

// list holds an array's items, or the arguments. It is immutable.
type list struct {
	items []value.Text
	// keys are set for an associative array, one for each item.
	keys  []string
	keyed bool
	// vague means that from the item at sure on, an unknown may stand for any number of items.
	vague bool
	sure  int
}

func vagueList(like ...value.Text) *list {
	return &list{items: []value.Text{value.UnknownText(like...)}, vague: true}
}

func (l *list) equal(other *list) bool {
	return l == other || l != nil && other != nil && l.vague == other.vague && l.sure == other.sure && l.keyed == other.keyed &&
		slices.Equal(l.keys, other.keys) && slices.EqualFunc(l.items, other.items, value.Text.Equal)
}

// The shell keeps these as variables that no script can name.
const (
	exitTrap    = world.Hidden + "trap"
	errorTrap   = world.Hidden + "error trap"
	folderStack = world.Hidden + "pushd"
)

var (
	// never is a variable that nothing in sight sets.
	never   = variable{Variable: world.Variable{Text: value.Absent(), Missing: world.Unset.Missing}}
	unset   = variable{Variable: *world.Unset}
	unknown = variable{Variable: world.Variable{Text: value.UnknownText(), Missing: value.UnknownText()}, list: vagueList()}
)

func scalar(t value.Text) variable { return variable{Variable: world.Variable{Text: t}} }

func array(l *list) variable {
	v := variable{list: l}
	v.Variable = l.at(0)
	if l.keyed {
		v.Variable = *world.Unset
	}
	return v
}

// at returns an item of a list that is not keyed.
func (l *list) at(i int) world.Variable {
	switch {
	case l.vague && (i < 0 || i >= l.sure):
		return world.Variable{Text: value.UnknownText(l.items...), Missing: value.UnknownText()}
	case i < 0 || i >= len(l.items):
		return *world.Unset
	}
	return world.Variable{Text: l.items[i]}
}

// items returns the variable as a list.
func (v variable) items(g *value.Guard) *list {
	if v.list != nil {
		return v.list
	}
	switch text, set := v.Under(g); set {
	case value.Yes:
		return &list{items: []value.Text{text}}
	case value.No:
		return &list{}
	}
	return vagueList(v.Text)
}

func (v variable) equal(other variable) bool {
	return v.Text.Equal(other.Text) && v.Missing.Equal(other.Missing) && v.list.equal(other.list)
}

// stored returns a variable as it is kept, without following a reference.
func (s *state) stored(name string) variable {
	if own := s.vars.Get(name); own != nil {
		return *own
	}
	switch inherited := s.env.Variable(name); {
	case inherited == nil || world.IsHidden(name) || name == "IFS":
		return never
	case s.env.Open && !s.env.Has(name):
		return unknown
	default:
		return variable{Variable: *inherited, attributes: attributes{exported: true}}
	}
}

// target returns the name that a name stands for, which is "" where that is not known.
func (sh *shell) target(name string) string {
	for range 8 {
		own := sh.vars.Get(name)
		if own == nil || !own.refers {
			return name
		}
		name = own.Text.Under(sh.Guard).String()
		if strings.ContainsAny(name, "["+value.Hole) {
			break
		}
	}
	return ""
}

func (sh *shell) get(name string) variable {
	own := sh.vars.Get(name)
	if own != nil && own.refers {
		name = sh.target(name)
		if name == "" {
			return unknown
		}
		own = sh.vars.Get(name)
	}
	if sh.openLoops > 0 && !slices.Contains(sh.reads[max(sh.roundStart, len(sh.reads)-16):], read{name, own}) {
		sh.reads = append(sh.reads, read{name, own})
	}
	if own != nil {
		return *own
	}
	if v, ok := sh.provided(name); ok {
		return v
	}
	return sh.stored(name)
}

// provided returns a variable that the shell itself sets.
func (sh *shell) provided(name string) (variable, bool) {
	switch name {
	case "PWD":
		return scalar(sh.dir), true
	case "IFS":
		return scalar(value.Plain(defaultIFS)), true
	case "OPTIND":
		return scalar(value.Plain("1")), true
	case "BASH_SOURCE":
		return array(&list{items: []value.Text{sh.file, value.UnknownText()}, vague: true, sure: 1}), true
	case "OSTYPE":
		if sh.Runner.OS == runner.Linux {
			return scalar(value.Concat(value.Plain("linux-"), value.UnknownText())), true
		}
		return unknown, true
	case "BASH_VERSION":
		if !sh.has(Posix) {
			return scalar(value.Concat(value.UnknownText(), value.Plain("."), value.UnknownText())), true
		}
	case "BASH_ENV":
		return variable{}, false
	case "RANDOM", "SRANDOM", "SECONDS", "LINENO", "UID", "EUID", "PPID", "GROUPS", "FUNCNAME", "PIPESTATUS", "HOSTTYPE", "MACHTYPE",
		"SHELL", "SHLVL", "SHELLOPTS", "EPOCHSECONDS", "EPOCHREALTIME", "DIRSTACK", "PS4", "OPTERR", "_":
		return unknown, true
	}
	return unknown, strings.HasPrefix(name, "BASH")
}

// put stores a variable, and shows it to programs if it is exported or was.
func (sh *shell) put(name string, v variable) {
	sh.vars = sh.vars.With(name, &v)
	switch {
	case v.exported && v.list == nil:
		sh.env = sh.env.With(name, &v.Variable)
	case v.exported && v.list.vague && v.list.sure == 0:
		sh.env = sh.env.With(name, &unknown.Variable)
	case sh.env.Has(name):
		sh.env = sh.env.With(name, world.Unset)
	}
}

// set assigns a variable, which keeps its attributes. It fails for one that is read-only.
func (sh *shell) set(name string, v variable) bool {
	name = sh.target(name)
	if name == "" {
		sh.forgetVariables()
		return true
	}
	old := sh.stored(name).attributes
	if old.converts || sh.uncertain {
		v = scalar(value.UnknownText(v.Text))
	}
	if !old.readOnly {
		old.exported = old.exported || v.exported || sh.has(allExport)
		v.attributes = old
		sh.put(name, v)
	}
	return !old.readOnly
}

func (sh *shell) setText(name string, t value.Text) { sh.set(name, scalar(t)) }

// forgetVariables notes that any variable may have been set.
func (sh *shell) forgetVariables() {
	sh.env = sh.env.MadeUnknown()
	for name, v := range sh.vars.All() {
		if sh.spend(2) && !world.IsHidden(name) && !v.readOnly && !v.refers && name != "IFS" {
			forgotten := unknown
			forgotten.Text, forgotten.attributes = value.UnknownText(v.Text), v.attributes
			sh.vars = sh.vars.With(name, &forgotten)
		}
	}
}

func eitherVariable(base *value.Guard, guards []*value.Guard, all []variable) *variable {
	joined, arrays := all[0], false
	for i, v := range all {
		joined.exported, joined.readOnly = joined.exported || v.exported, joined.readOnly && v.readOnly
		joined.converts, joined.refers = joined.converts || v.converts || v.readOnly != all[0].readOnly, joined.refers || v.refers
		arrays = arrays || v.list != nil
		// Since another way sets it, it is empty on purpose.
		if v.Missing.Empty() == value.No {
			all[i].Text = value.Text{}
		}
	}
	joined.Variable = *world.EitherVariable(base, guards, func(i int) *world.Variable { return &all[i].Variable })
	if arrays {
		lists := make([]*list, len(all))
		for i, v := range all {
			lists[i] = v.items(guards[i])
		}
		joined.list = eitherList(base, guards, lists)
	}
	return &joined
}

// eitherList joins lists. It keeps the items that all start with.
func eitherList(base *value.Guard, guards []*value.Guard, lists []*list) *list {
	first := lists[0]
	same, sameShape, keyed, shared := true, true, false, len(first.items)
	for _, l := range lists {
		same, keyed = same && l.equal(first), keyed || l.keyed
		sameShape = sameShape && !l.vague && len(l.items) == len(first.items) && slices.Equal(l.keys, first.keys)
		n := 0
		for n < min(shared, len(l.items)) && l.items[n].Equal(first.items[n]) {
			n++
		}
		shared = n
	}
	switch {
	case same:
		return first
	case sameShape:
		joined := &list{items: make([]value.Text, len(first.items)), keys: first.keys, keyed: keyed}
		for i := range joined.items {
			joined.items[i] = world.EitherVariable(base, guards, func(way int) *world.Variable { return &world.Variable{Text: lists[way].items[i]} }).Text
		}
		return joined
	case keyed:
		return &list{items: []value.Text{value.UnknownText(first.items...)}, vague: true, keyed: true}
	}
	joined, rest := &list{items: slices.Clone(first.items[:shared]), vague: true, sure: shared}, value.UnknownText()
	for _, l := range lists {
		rest = value.UnknownText(rest, value.UnknownText(l.items[shared:]...))
		if l.vague {
			joined.sure = min(joined.sure, l.sure)
		}
	}
	if shared == 0 || joined.items[shared-1].String() != value.Hole || joined.sure == shared {
		joined.items = append(joined.items, rest)
	}
	return joined
}
