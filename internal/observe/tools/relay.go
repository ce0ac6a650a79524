package tools

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// relays are the matrix values that reach programs which may choose a version by them.
type relays struct {
	// byKey lists the variables that carry each matrix key, with "" for an argument.
	byKey map[string][]string
	// seen is the last environment that was read.
	seen world.Env
}

// isExplained reports whether a variable is judged where a tool reads it, or only labels results.
func isExplained(name string) bool {
	return among(name, "UV_PYTHON HATCH_PYTHON RUSTUP_TOOLCHAIN GOTOOLCHAIN CONTEXT") || knowledge.IsLabelVariable(name) ||
		knowledge.HasWord(name, "coverage", "codecov", "coveralls", "report", "cache", "artifact")
}

// relay notes the matrix values that a program gets, in its arguments or its environment.
func (r *relays) relay(at *world.Site, texts ...value.Text) {
	r.note("", texts...)
	at.Env.KeyedChanges(r.seen, func(name string) {
		if text, _ := at.Getenv(name); text.Key() != "" && !isExplained(name) {
			r.note(name, text)
		}
	})
	r.seen = at.Env
}

func (r *relays) note(variable string, texts ...value.Text) {
	for _, text := range texts {
		for written := range text.Keys() {
			if key := strings.ToLower(written); !slices.Contains(r.byKey[key], variable) {
				r.byKey[key] = append(r.byKey[key], variable)
			}
		}
	}
}

// isRelayed reports whether a claimed value reaches such a program. A variable that
// is there to carry it to the setup step does not count.
func (r *relays) isRelayed(claimed value.Text) bool {
	return slices.ContainsFunc(r.byKey[strings.ToLower(claimed.Key())], func(variable string) bool {
		return !claimed.Has(func(origin *value.Origin) bool {
			for hop := origin.Via; hop != nil; hop = hop.Previous {
				if hop.Kind == "env" && hop.Name == variable {
					return true
				}
			}
			return false
		})
	})
}
