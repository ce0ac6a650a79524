// Package number reads and prints numbers the way GitHub Actions does.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// FromYAML returns the value of an unquoted scalar, if GitHub reads it as a number.
func FromYAML(s string) (float64, bool) {
	switch s {
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	}
	return parse(s)
}

// FromString converts a string as a comparison does: blank is 0, and text that
// is no number is NaN.
func FromString(s string) float64 {
	s = strings.TrimSpace(s)
	switch s {
	case "":
		return 0
	case "Infinity", "+Infinity":
		return math.Inf(1)
	case "-Infinity":
		return math.Inf(-1)
	}
	if n, ok := parse(s); ok {
		return n
	}
	return math.NaN()
}

func parse(s string) (float64, bool) {
	if digits, ok := strings.CutPrefix(s, "0x"); ok {
		return integer(digits, 16)
	}
	if digits, ok := strings.CutPrefix(s, "0o"); ok {
		return integer(digits, 8)
	}
	// ParseFloat alone would also take "inf", "nan" and "1_000".
	if s == "" || strings.Trim(s, "0123456789+-.eE") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

func integer(digits string, base int) (float64, bool) {
	n, err := strconv.ParseUint(digits, base, 32)
	return float64(n), err == nil
}

// Format prints n with 15 significant digits, so 3.10 comes out as 3.1.
func Format(n float64) string {
	switch {
	case n == 0:
		return "0"
	case math.IsInf(n, 1):
		return "Infinity"
	case math.IsInf(n, -1):
		return "-Infinity"
	}
	return strconv.FormatFloat(n, 'G', 15, 64)
}
