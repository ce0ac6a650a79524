package regex

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestRareAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(most int, pieces string) (text string) {
		all := strings.Split(pieces, ",")
		for range random.IntN(most + 1) {
			text += all[random.IntN(len(all))]
		}
		return text
	}
	matches := 0
	for range 3000 {
		expression := pick(6, `a,sk,B,é,σ,|,(a|sk),(B|),(?i),a+,B?,(sk)*,.,\b,^,[ab]`)
		rare, plain := Rare(expression), regexp.MustCompile(expression)
		for range 20 {
			text := pick(5, "a,A,b,B,sk,SK,ſk,s\u212a,é,É,ς, ,\xff")
			if rare(text) != plain.MatchString(text) {
				t.Fatalf("%s and %q: got %v", expression, text, rare(text))
			}
			if rare(text) {
				matches++
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d texts match", matches)
	}
}

func TestABadExpressionFailsBeforeItIsUsed(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it was accepted")
		}
	}()
	Lazy("(")
}
