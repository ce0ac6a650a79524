package world

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/value"
)

func TestNamesHoldOnlyWholeWords(t *testing.T) {
	const names Names = "--shard-id --shard\n\tgo golang"
	for word, want := range map[string]bool{
		"--shard-id": true, "--shard": true, "go": true, "golang": true,
		"": false, " ": false, "shard": false, "-id": false, "lang": false, "go golang": false,
	} {
		if names.Has(word) != want {
			t.Errorf("Has(%q) is %t", word, !want)
		}
	}
}

func TestSyntax(t *testing.T) {
	for _, c := range []struct {
		syntax     Syntax
		line, want string
	}{
		{Syntax{Valued: "-f -C --directory"}, "-xzf a.tar one --directory d --strip=1 -Ce -- -v",
			"-x -z -f=a.tar --directory=d --strip=1 -C=e [one -v] unlisted"},
		{Syntax{Valued: "-u", Leading: true}, "-u x sh -c y", "-u=x [sh -c y]"},
		{Syntax{Switches: "-n,--quiet", Attached: "-i,--in-place"}, "--quiet -i x -ni.bak --in-place=~", "-n -i -n -i=.bak -i=~ [x]"},
		{Syntax{Switches: "--quiet"}, "--quiet=1", "--quiet=1 [] malformed"},
		{Syntax{Valued: "-f"}, "a -f", "-f [a] malformed"},
		{Syntax{Paired: "--arg"}, "--arg a b .", "--arg=a,b [.]"},
		{Syntax{Counted: "-j,--jobs"}, "-j 4 -j all --jobs=2 -j8", "-j=4 -j -j=2 -j=8 [all]"},
		{Syntax{Valued: "-n", Number: "-n"}, "-15 -", "-n=15 [-]"},
		{Syntax{Valued: "-f -go", WholeWords: true}, "-fae -go=1.2 -f pom.xml", "-fae -go=1.2 -f=pom.xml [] unlisted"},
		{Syntax{Valued: "-d"}, "-d=", "-d== []"},
		{Syntax{Switches: "-q", Valued: "-f", ShortEquals: true}, "-qf=a -fb=c", "-q -f=a -f=b=c []"},
	} {
		o := c.syntax.Parse(value.Plain(c.line).Fields())
		var words []string
		for _, option := range o.Given {
			word := option.Name
			if option.Value.Len() > 0 {
				word += "=" + option.Value.String()
			}
			if option.Second.Len() > 0 {
				word += "," + option.Second.String()
			}
			words = append(words, word)
		}
		words = append(words, fmt.Sprint(o.Operands))
		if o.Unlisted {
			words = append(words, "unlisted")
		}
		if o.Malformed {
			words = append(words, "malformed")
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.line, got, c.want)
		}
	}
}

func TestReadingOptions(t *testing.T) {
	args := value.Plain("-t a --push --tag=b --load=false -q").Fields()
	o := ParseOptions(args, "-t --tag")
	found, _ := FindOption(args, "-t")
	got := fmt.Sprintln(o.All("-t --tag"), o.Last("-t --tag"), found, o.On("--push"), o.On("--load"), o.Letters(), o.Unclear())
	if got != "[a b] b a true false tq false\n" {
		t.Error(got)
	}
	if !ParseOptions(value.Plain("-t --push").Fields(), "-t").Unclear() {
		t.Error("an option that took the next for its value is clear")
	}
}
