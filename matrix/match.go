package matrix

import (
	"math"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/number"
)

// verdict is ordered, so that the verdict of several tests is their minimum.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

// matches reports whether each scalar in the pattern equals the value at the
// same path. A path that the value lacks counts as null.
func matches(pattern, v Value) verdict {
	result := yes
	switch {
	case pattern.Kind == List:
		for i, item := range pattern.Items {
			result = min(result, matches(item, v.item(i)))
		}
	case pattern.Kind == Object:
		for _, field := range pattern.Fields {
			result = min(result, matches(field.Value, v.field(field.Key)))
		}
	case pattern.Kind == Unknown || v.Kind == Unknown:
		return maybe
	case !equal(pattern, v):
		return no
	}
	return result
}

func equal(a, b Value) bool {
	if a.Kind == String && b.Kind == String {
		return strings.EqualFold(a.Text, b.Text)
	}
	return a.number() == b.number()
}

func (v Value) number() float64 {
	switch v.Kind {
	case Null:
		return 0
	case Bool:
		if strings.EqualFold(v.Text, "true") {
			return 1
		}
		return 0
	case Number, String:
		return number.FromString(v.Text)
	}
	return math.NaN()
}

func (v Value) item(i int) Value {
	switch {
	case v.Kind == Unknown:
		return v
	case i < len(v.Items):
		return v.Items[i]
	}
	return Value{}
}

func (v Value) field(key string) Value {
	if v.Kind == Unknown {
		return v
	}
	for _, field := range v.Fields {
		if strings.EqualFold(field.Key, key) {
			return field.Value
		}
	}
	return Value{}
}

func (v Value) size() int {
	size := 1 + len(v.Text)/64
	for _, item := range v.Items {
		size += item.size()
	}
	for _, field := range v.Fields {
		size += field.Value.size()
	}
	return size
}

// filter is the part of an include or exclude entry that names axes, worked out
// once for each axis value so that a combination costs only look-ups.
type filter []axisTest

type axisTest struct {
	axis     int
	verdicts []verdict
}

func (m Matrix) filter(entry []Field, axes map[string]int) filter {
	var f filter
	for _, field := range entry {
		if axis, ok := axes[strings.ToLower(field.Key)]; ok {
			test := axisTest{axis, make([]verdict, len(m.Axes[axis].Values))}
			for i, v := range m.Axes[axis].Values {
				test.verdicts[i] = matches(field.Value, v)
			}
			f = append(f, test)
		}
	}
	return f
}

func (f filter) test(picks []int) verdict {
	result := yes
	for _, t := range f {
		result = min(result, t.verdicts[picks[t.axis]])
		if result == no {
			break
		}
	}
	return result
}
