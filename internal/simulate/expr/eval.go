package expr

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

// Scope gives the value of a context, named in lower case.
type Scope func(context string) value.Value

// evaluator evaluates expressions in one scope.
type evaluator struct {
	Scope Scope
	// Assumed is set once a result has depended on an assumed value.
	Assumed bool
	// Cost adds up the size of the results, for the caller's budget.
	Cost int
	// Overflowed is set once a function's operands or result have passed limit.Growth.
	Overflowed bool
	err        error
}

// Eval evaluates e. Where GitHub would fail, the result is unknown.
func (ev *evaluator) Eval(e *Expr) (value.Value, error) {
	ev.err = nil
	if v := ev.eval(e); ev.err == nil {
		return v, nil
	}
	return value.Anything(), ev.err
}

func (ev *evaluator) fail(err error) value.Value {
	if ev.err == nil {
		ev.err = err
	}
	return value.Anything()
}

func (ev *evaluator) eval(e *Expr) value.Value {
	if ev.err != nil {
		return value.Anything()
	}
	v := ev.apply(e)
	ev.Assumed = ev.Assumed || v.Text.Assumed()
	ev.Cost += 1 + 2*v.Text.Cost()
	if ev.Cost > maxCost {
		return ev.fail(errTooCostly)
	}
	return v
}

func (ev *evaluator) apply(e *Expr) value.Value {
	switch e.Op {
	case Context:
		return ev.Scope(e.Name)
	case Index, Wildcard:
		v, _ := ev.access(e)
		return v
	case Call:
		return ev.call(e)
	case Not:
		operand := ev.eval(e.Args[0])
		return answer(operand.Truth().Not(), "!", operand)
	case And, Or:
		return ev.logical(e)
	case Compare:
		left, right := ev.eval(e.Args[0]), ev.eval(e.Args[1])
		return answer(compare(e.Name, left, right), e.Name, left, right)
	}
	return e.Value
}

// logical returns the operand that decides && or ||.
func (ev *evaluator) logical(e *Expr) value.Value {
	decisive := value.TruthOf(e.Op == Or)
	var open []value.Value
	var v value.Value
	for i, arg := range e.Args {
		v = ev.eval(arg)
		if v.Truth() == decisive || i == len(e.Args)-1 {
			break
		}
		if v.Truth() == value.Maybe {
			open = append(open, v)
		}
	}
	if len(open) == 0 {
		return v
	}
	result := derived(e.Name, append(open, v)...)
	if v.Truth() == decisive {
		result.Hint = decisive
	}
	return result
}

// access evaluates a property, index or wildcard. After a wildcard the result is
// filtered: later accesses apply to each of its items.
func (ev *evaluator) access(e *Expr) (result value.Value, filtered bool) {
	var object value.Value
	if base := e.Args[0]; base.Op == Index || base.Op == Wildcard {
		object, filtered = ev.access(base)
	} else {
		object = ev.eval(base)
	}
	key := value.OfString("*")
	if e.Op == Index {
		key = ev.eval(e.Args[1])
	}
	if object.Kind == value.Unknown || !key.Text.Known() {
		return derived(".", object, key), false
	}
	if e.Op == Index && !filtered {
		result, _ = member(object, key)
		return result, false
	}
	objects := []value.Value{object}
	if filtered {
		objects = object.Items
	}
	var items []value.Value
	for _, o := range objects {
		switch {
		case o.Kind == value.Unknown, e.Op == Wildcard && o.Collection != nil && o.Partial:
			return value.Anything(), false
		case e.Op == Index:
			if item, ok := member(o, key); ok {
				items = append(items, item)
			}
		case o.Collection != nil:
			items = append(items, o.Items...)
			for _, field := range o.Fields {
				items = append(items, field.Value)
			}
		}
	}
	ev.Cost += len(items)
	return value.OfItems(items), true
}

func member(object, key value.Value) (value.Value, bool) {
	switch {
	case !key.IsScalar():
	case object.Kind == value.Object:
		if v, ok := object.Lookup(key.Text.String()); ok || object.Rest == nil {
			return v, ok
		}
		return object.Rest(key.Text.String()), true
	case object.Kind == value.Array:
		if i := math.Floor(key.AsNumber()); i >= 0 && i < float64(len(object.Items)) {
			return object.Items[int(i)], true
		}
	case object.Kind == value.Null:
		// Keeps the origin of a key that this job lacks.
		return object, false
	}
	return value.Value{}, false
}

func compare(op string, a, b value.Value) value.Truth {
	switch {
	case op == "==":
		return Equal(a, b)
	case op == "!=":
		return Equal(a, b).Not()
	case !a.Text.Known() || !b.Text.Known():
		return value.Maybe
	case op[0] == '>':
		a, b = b, a
	}
	less := a.AsNumber() < b.AsNumber()
	if a.Kind == value.String && b.Kind == value.String {
		less = fold(a) < fold(b)
	}
	return value.TruthOf(less || len(op) == 2 && Equal(a, b) == value.Yes)
}

// Equal is the == operator.
func Equal(a, b value.Value) value.Truth {
	switch {
	case a.Kind == value.String && b.Kind == value.String:
		return value.SameText(fold(a), fold(b))
	case !a.Text.Known() || !b.Text.Known():
		return value.Maybe
	case a.Collection != nil && a.Partial || b.Collection != nil && b.Partial:
		// An object that we made up may be absent in a real run.
		return value.Maybe
	case a.Collection != nil || b.Collection != nil:
		return value.TruthOf(a.Collection == b.Collection)
	}
	return value.TruthOf(a.AsNumber() == b.AsNumber())
}

// fold gives the form in which strings are compared. GitHub leaves the dotless
// i alone, which Unicode would turn into I.
func fold(v value.Value) string {
	pieces := strings.Split(v.Text.String(), "ı")
	for i, piece := range pieces {
		pieces[i] = strings.ToUpper(piece)
	}
	return strings.Join(pieces, "ı")
}

func answer(truth value.Truth, op string, operands ...value.Value) value.Value {
	if truth == value.Maybe {
		return derived(op, operands...)
	}
	return value.OfBool(truth == value.Yes)
}

// derived returns the unknown result of an operation. It is the same in every
// job if each operand is.
func derived(op string, operands ...value.Value) value.Value {
	identity, key, shared, varies := op, "", true, false
	for _, operand := range operands {
		text := operand.Text
		if operand.Collection != nil {
			text = operand.JSON("")
		}
		own, ok := text.Identity()
		identity, shared = identity+"\x00"+string('0'+rune(operand.Kind))+own, shared && ok
		varies = varies || text.Varies()
		if key == "" {
			key = text.Key()
		}
	}
	if len(identity) > 200 {
		sum := sha256.Sum256([]byte(identity))
		identity = hex.EncodeToString(sum[:])
	}
	if !shared {
		identity = ""
	}
	v := value.Shared(identity)
	if varies {
		v = value.Varying(identity)
	}
	if key != "" {
		v.Text = v.Text.Marked(func(o *value.Origin) { o.Key = key })
	}
	return v
}

// maxCost bounds what one evaluator may build, at some 30 MB.
const maxCost = 1 << 20

var errTooCostly = errors.New("the maximum allowed memory size was exceeded")
