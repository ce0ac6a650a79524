package filter

import (
	"cmp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

const digits = "0123456789"

// cutDigits splits s after its leading digits.
func cutDigits(s string) (number, rest string) {
	rest = strings.TrimLeft(s, digits)
	return s[:len(s)-len(rest)], rest
}

// compareDigits orders whole numbers of any length.
func compareDigits(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// compareNumbers is the order of sort -n.
func compareNumbers(a, b string) int {
	parse := func(s string) (sign int, whole, fraction string) {
		s, negative := strings.CutPrefix(strings.TrimLeft(s, " \t"), "-")
		whole, s = cutDigits(s)
		if strings.HasPrefix(s, ".") {
			fraction, _ = cutDigits(s[1:])
		}
		sign = min(1, len(strings.Trim(whole+fraction, "0")))
		if negative {
			sign = -sign
		}
		return sign, whole, strings.TrimRight(fraction, "0")
	}
	aSign, aWhole, aFraction := parse(a)
	bSign, bWhole, bFraction := parse(b)
	return cmp.Or(cmp.Compare(aSign, bSign), aSign*cmp.Or(compareDigits(aWhole, bWhole), strings.Compare(aFraction, bFraction)))
}

var fileSuffix = regex.Lazy(`(\.[A-Za-z~][A-Za-z0-9~]*)+$`)

// compareVersions is the order of sort -V, after "Version sort ordering" in the
// manual of GNU coreutils.
func compareVersions(a, b string) int {
	rank := func(s string) int {
		if len(s) < 3 && strings.Trim(s, ".") == "" {
			return len(s)
		} else if s[0] == '.' {
			return 3
		}
		return 4
	}
	if order := cmp.Compare(rank(a), rank(b)); order != 0 {
		return order
	}
	return cmp.Or(compareRuns(fileSuffix().ReplaceAllString(a, ""), fileSuffix().ReplaceAllString(b, "")), compareRuns(a, b))
}

// compareRuns compares runs of digits as numbers, and what lies between by weight.
func compareRuns(a, b string) int {
	for a != "" || b != "" {
		for weight(a) != 0 || weight(b) != 0 {
			if order := cmp.Compare(weight(a), weight(b)); order != 0 {
				return order
			}
			a, b = a[1:], b[1:]
		}
		aNumber, aRest := cutDigits(a)
		bNumber, bRest := cutDigits(b)
		if order := compareDigits(aNumber, bNumber); order != 0 {
			return order
		}
		a, b = aRest, bRest
	}
	return 0
}

// weight puts a tilde first, then a digit or the end, then letters, then all else.
func weight(s string) int {
	switch {
	case s == "" || strings.Contains(digits, s[:1]):
		return 0
	case s[0] == '~':
		return -1
	case 'a' <= s[0]|0x20 && s[0]|0x20 <= 'z':
		return int(s[0])
	}
	return int(s[0]) + 256
}
