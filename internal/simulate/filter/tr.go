package filter

import (
	"bytes"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/memo"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/posix"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// bytesWhere lists the bytes that pass a test, in order.
func bytesWhere(test func(byte) bool) (set []byte) {
	for b := range 256 {
		if test(byte(b)) {
			set = append(set, byte(b))
		}
	}
	return set
}

// classMembers holds the bytes of each class, such as [:upper:].
var classMembers memo.Table[string, []byte]

// parseSet lists the bytes of an argument of tr, and says where each class starts.
func parseSet(s string) (set []byte, classes map[int]string, ok bool) {
	next := func() byte {
		b := s[0]
		s = s[1:]
		if b != '\\' || s == "" {
			return b
		}
		b, s = s[0], s[1:]
		if i := strings.IndexByte("nrtvf", b); i >= 0 {
			return "\n\r\t\v\f"[i]
		}
		ok = ok && !strings.ContainsRune("01234567ab", rune(b))
		return b
	}
	classes, ok = map[int]string{}, len(s) < 256 && posix.IsASCII(s) && !strings.Contains(s, value.Hole)
	for ok && s != "" {
		if name, rest, closed := strings.Cut(s, ":]"); closed && strings.HasPrefix(s, "[:") {
			class := posix.Regexp("^["+name+":]]$", true, false)
			if class == nil {
				return nil, nil, false
			}
			classes[len(set)], s = name[2:], rest
			members := func() []byte { return bytesWhere(func(b byte) bool { return class.Match([]byte{b}) }) }
			set = append(set, classMembers.Get(name, members)...)
			continue
		}
		if s[0] == '[' && strings.ContainsAny(s, "*=") && strings.Contains(s, "]") {
			return nil, nil, false
		}
		first := next()
		if len(s) < 2 || s[0] != '-' {
			set = append(set, first)
			continue
		}
		s = s[1:]
		last := next()
		set, ok = append(set, bytesWhere(func(b byte) bool { return first <= b && b <= last })...), ok && first <= last
	}
	return set, classes, ok
}

// translation says what becomes of each byte.
type translation struct {
	to                [256]byte
	deleted, squeezed [256]bool
}

func (c *call) translation() (t translation, ok bool) {
	deletes, squeezes, count := c.Has("-d"), c.Has("-s"), len(c.Operands)
	if count < 1 || count > 2 || deletes && squeezes != (count == 2) || !deletes && !squeezes && count == 1 {
		return t, false
	}
	from, fromClasses, fromOK := parseSet(c.Operands[0].String())
	to, toClasses, toOK := parseSet(c.Operands[count-1].String())
	if listed := from; c.Has("-c") {
		from, fromClasses = bytesWhere(func(b byte) bool { return bytes.IndexByte(listed, b) < 0 }), nil
	}
	if count == 1 {
		to = from
	}
	translates := count == 2 && !deletes
	if !fromOK || !toOK || translates && (len(to) == 0 || c.Has("-c") && len(to) > 1) {
		return t, false
	}
	// A class may be translated to only from a class of letters at the same place.
	for at, class := range toClasses {
		const cases world.Names = "upper lower"
		if translates && (!cases.Has(class) || !cases.Has(fromClasses[at]) || len(from) > len(to)) {
			return t, false
		}
	}
	for b := range t.to {
		t.to[b] = byte(b)
	}
	for i, b := range from {
		t.deleted[b] = deletes
		if translates {
			t.to[b] = to[min(i, len(to)-1)]
		}
	}
	for _, b := range to {
		t.squeezed[b] = squeezes
	}
	return t, true
}

func tr(c *call) world.Status {
	t, ok := c.translation()
	if !ok {
		return c.refuse()
	}
	// Whatever tr does to an unknown, it stays one, though not the same.
	hole := value.Hole[0]
	t.to[hole], t.deleted[hole], t.squeezed[hole] = hole, false, false
	pieces := c.text(nil).Split(value.Hole)
	for i, piece := range pieces {
		if i > 0 {
			c.out.Add(c.unknown())
		}
		c.out.Add(t.apply(piece, i > 0))
	}
	return c.status()
}

func (t *translation) apply(text value.Text, afterUnknown bool) value.Text {
	flat := text.String()
	text = text.Mapped(func(s string) string {
		mapped := []byte(s)
		for i, b := range mapped {
			mapped[i] = t.to[b]
		}
		return string(mapped)
	})
	previous := -1
	return pickBytes(text, func(i int) bool {
		if t.deleted[flat[i]] {
			return false
		}
		b := text.String()[i]
		// The unknown before it takes in a byte that may be squeezed, but for a line's end.
		repeated := previous == int(b) || previous < 0 && afterUnknown && b != '\n'
		previous = int(b)
		return !repeated || !t.squeezed[b]
	})
}
