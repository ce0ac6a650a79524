package value

import "strings"

// Truth is the answer to a question about values that may be unknown.
type Truth uint8

// The answers. The zero Truth is Maybe.
const (
	Maybe Truth = iota
	No
	Yes
)

// TruthOf returns Yes or No.
func TruthOf(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

// Not negates t.
func (t Truth) Not() Truth { return [...]Truth{Maybe, Yes, No}[t] }

// And is No if either is, and Yes if both are.
func (t Truth) And(other Truth) Truth {
	switch {
	case t == No || other == No:
		return No
	case t == Yes:
		return other
	}
	return Maybe
}

// Or is Yes if either is, and No if both are.
func (t Truth) Or(other Truth) Truth { return t.Not().And(other.Not()).Not() }

// SameText compares two flat strings. Partly known ones differ for certain where
// their known beginnings or endings do.
func SameText(a, b string) Truth {
	aStart, _, aOpen := strings.Cut(a, Hole)
	bStart, _, bOpen := strings.Cut(b, Hole)
	if !aOpen && !bOpen {
		return TruthOf(a == b)
	}
	aEnd, bEnd := a[strings.LastIndex(a, Hole)+1:], b[strings.LastIndex(b, Hole)+1:]
	starts := aOpen && strings.HasPrefix(bStart, aStart) || bOpen && strings.HasPrefix(aStart, bStart)
	ends := aOpen && strings.HasSuffix(bEnd, aEnd) || bOpen && strings.HasSuffix(aEnd, bEnd)
	if starts && ends {
		return Maybe
	}
	return No
}

// Empty reports whether the text has no characters.
func (t Text) Empty() Truth {
	if t.flat != "" && strings.Trim(t.flat, Hole) == "" {
		return Maybe
	}
	return TruthOf(t.flat == "")
}
