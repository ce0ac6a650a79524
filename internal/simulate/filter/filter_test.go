package filter_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/filter"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// pipe runs commands that are joined by " |> ".
func pipe(t *testing.T, m *world.Machine, commands string, text value.Text) (_ value.Text, status world.Status) {
	t.Helper()
	for command := range strings.SplitSeq(commands, " |> ") {
		text, status = simulate(m, words(t, command), text)
	}
	return text, status
}

func TestMatrixPointsIntoItsFile(t *testing.T) {
	files := map[string]string{
		"v.json":   "{\n  \"k8s\": [\n    \"v1.33.13\"\n  ],\n  \"kind\": {\"v1.33.13\": 1}\n}\n",
		"crlf.yml": "\ufeff# Releases\r\nk8s:\r\n  - 'v1.33.13' # old\r\n",
		"v.txt":    "# Releases\nk8s=v1.33.13\n",
	}
	for commands, file := range map[string]string{
		`cat v.json |> tr -d '\n'`:                                              "v.json",
		`jq -c .k8s v.json`:                                                     "v.json",
		`jq -c '.kind | keys' v.json`:                                           "v.json",
		`jq -r '{include: [.k8s[] | {v: .}]} | tostring' v.json`:                "v.json",
		`yq -I0 .k8s v.json`:                                                    "v.json",
		`yq -o=json -I=0 .k8s crlf.yml`:                                         "crlf.yml",
		`cat crlf.yml |> yq -oj .k8s |> jq -c`:                                  "crlf.yml",
		`grep -v '^#' v.txt |> cut -d= -f2 |> sort -V |> jq -Rsc 'split("\n")'`: "v.txt",
		`sed -n 's/^k8s=\(.*\)/"\1"/p' v.txt |> paste -sd, |> sed 's/.*/[&]/'`:  "v.txt",
		`tail -n1 v.txt |> cut -c5- |> jq -Rnc '[inputs]' |> tee copy`:          "v.txt",
	} {
		out, _ := pipe(t, newMachine(files), commands, value.Text{})
		matrix, err := value.FromJSON(out)
		if err != nil {
			t.Errorf("%s prints %q: %v", commands, shown(out), err)
			continue
		}
		found := false
		matrix.Leaves(func(v value.Value) {
			at := v.Where()
			found = found || at.File != nil && at.File.Name == file && at.Text() == "v1.33.13"
		})
		if !found {
			t.Errorf("%s prints %q, which does not point at the version in %s", commands, shown(out), file)
		}
	}
}

func TestShortenedNumberPointsAtAllItsDigits(t *testing.T) {
	out, _ := pipe(t, newMachine(map[string]string{"v.yml": "python: 3.10\n"}), "yq -oj .python v.yml", value.Text{})
	if out.String() != "3.1\n" || out.At().Text() != "3.10" {
		t.Errorf("got %q from %q", out.String(), out.At().Text())
	}
}

func TestUnknownsAndRefusals(t *testing.T) {
	const config = "a: 1\nimage: app:§\nb: 2\n"
	for _, c := range []struct {
		command, input, out string
		status              world.Status
	}{
		{`grep '^[ab]'`, config, "a: 1\n§\nb: 2\n", world.Succeeded},
		{`grep -q absent`, config, "", world.Undecided},
		{`grep -m1 '^a'`, config, "a: 1\n", world.Succeeded},
		{`grep -c :`, config, "§\n", world.Succeeded},
		{`grep -r a .`, "", "§\n", world.Undecided},
		{`grep §`, "a\n", "§\n", world.Undecided},
		{`grep -E '(a)\1'`, "aa\n", "§\n", world.Undecided},
		{`grep '\w'`, "é\n", "§\n", world.Undecided},
		{`sed s/b:/c:/`, config, "a: 1\nimage: app:§\nc: 2\n", world.Presumed},
		{`sed -n 3p`, config, "§\n", world.Presumed},
		{`sed s/1/§/`, "a: 1\nb: 2\n", "a: §\nb: 2\n", world.Presumed},
		{`sed -z s/a/b/`, "a\n", "§\n", world.Undecided},
		{`sed 's/a/\x41/'`, "a\n", "§\n", world.Undecided},
		{`cut -d: -f1`, config, "a\n§\nb\n", world.Presumed},
		{`head -n1`, config, "a: 1\n", world.Presumed},
		{`tail -n1`, config, "b: 2\n", world.Presumed},
		{`sort`, config, "§\n", world.Presumed},
		{`tr a-z A-Z`, config, "A: 1\nIMAGE: APP:§\nB: 2\n", world.Presumed},
		{`awk '{print $2}'`, "a b\n", "§\n", world.Presumed},
		{`awk '{exit 1}'`, "a\n", "§\n", world.Undecided},
		{`envsubst`, "$TAG $SECRET", "v1.30.0 §", world.Succeeded},
		{`yq .b`, config, "§\n", world.Presumed},
		{`yq '.b = strenv(SECRET)'`, "b: 1\n", "§\n", world.Undecided},
		{`yq '.a style="double"'`, "a: 1\n", "§\n", world.Undecided},
		{`jq -c --arg s § '{s: $s, a}'`, `{"a": 1}`, `{"s":"§","a":1}` + "\n", world.Presumed},
		{`jq -e 'all(.[]; .result == "success")'`, `{"a": {"result": "failure", "outputs": §}}`, "false\n", world.Failed},
		{`jq -e '.a.result == "success"'`, `{"a": {"result": "§"}}`, "§\n", world.Undecided},
		{`jq length`, `[§]`, "§\n", world.Presumed},
		{`jq .a`, "§\n", "§\n", world.Presumed},
		{`jq 'def f(g): g; f(1)'`, "1", "§\n", world.Undecided},
		{`cat missing`, "", "", world.Failed},
	} {
		out, status := pipe(t, newMachine(nil), c.command, value.Plain(withHoles(c.input)))
		if shown(out) != c.out || status != c.status {
			t.Errorf("%s on %q gives %q with status %d, want %q with %d", c.command, c.input, shown(out), status, c.out, c.status)
		}
	}
}

func TestRefusedEditLeavesFileUnknown(t *testing.T) {
	for command, known := range map[string]bool{
		`sed -i -z s/a/b/ f.yml`:           false,
		`sed -i s/§/b/ f.yml`:              false,
		`sed -n 'w f.yml'`:                 false,
		`yq -i '.a tag="!x"' f.yml`:        false,
		`yq -i .a=2 f.yml`:                 false,
		`yq -yi .a=2 f.yml`:                false,
		`awk '{print > "f.yml"}'`:          false,
		`awk -v out=f.yml '{print > out}'`: false,
		`gawk -i inplace 1 f.yml`:          false,
		`sort -R -o f.yml`:                 false,
		`uniq - f.yml`:                     false,
		`sed -z s/a/b/ f.yml`:              true,
		`yq '.a tag="!x"' f.yml`:           true,
	} {
		m := newMachine(map[string]string{"f.yml": "a: 1\n"})
		pipe(t, m, command, value.Plain("x\n"))
		if content(m, "f.yml").Known() != known {
			t.Errorf("%s leaves %q", command, shown(content(m, "f.yml")))
		}
	}
}

func TestRefusalKeepsAndReportsTheMatrixKey(t *testing.T) {
	m, reported := newMachine(nil), ""
	m.Observe = func(e world.Event) {
		if gap, ok := e.(*world.NotFollowed); ok {
			reported = gap.What
		}
	}
	out, _ := pipe(t, m, "sed -z s/v//", value.Plain("v1\n").Marked(func(o *value.Origin) { o.Key = "k8s" }))
	if out.Key() != "k8s" || reported != "this use of sed" {
		t.Errorf("got the key %q and the report %q", out.Key(), reported)
	}
}

func TestEachAlternativeIsFollowed(t *testing.T) {
	m := newMachine(nil)
	arms := m.Arms(&value.Condition{}, 2)
	m.Fork(arms, &world.Site{}, func(i int) world.Status {
		m.Write("/tmp/v", value.Plain([]string{"v1.2\n", "v3.4\n"}[i]), &world.Site{})
		return world.Succeeded
	})
	out, _ := pipe(t, m, "cat v |> cut -d. -f2 |> tee w |> sed -i s/$/0/ w |> cat w", value.Text{})
	if first, second := shown(out.Under(arms[0])), shown(out.Under(arms[1])); first != "20\n" || second != "40\n" {
		t.Errorf("got %q and %q", first, second)
	}
}

func TestEndlessWorkMeetsALimit(t *testing.T) {
	for _, command := range []string{
		`sed ':a;ba'`, `sed ':a;s/.*/&&/;ta'`, `sed ':a;p;ba'`, `sed 'G;P;D'`, `seq 999999999`,
		"jq " + strings.Repeat("[", 9999), "jq '" + strings.Repeat("[., .]|", 60) + ".'",
		"jq '.a|" + strings.Repeat(". + .|", 60) + "length'", "jq 'tojson|" + strings.Repeat(". + .|", 60) + ".'",
		"jq '" + strings.Repeat("(., .)|", 60) + "empty'",
	} {
		m, limited := newMachine(nil), false
		m.Budget.Spend(limit.JobWork.Max - 100_000)
		m.Observe = func(e world.Event) {
			gap, ok := e.(*world.NotFollowed)
			limited = limited || ok && gap.Limit != nil
		}
		if out, _ := pipe(t, m, command, value.Plain("{\"a\": [1]}\n")); out.Known() || !limited {
			t.Errorf("%.60s gives %.60q, and a limit is reported: %t", command, shown(out), limited)
		}
	}
}

// TestDamagedCalls checks that no call panics, and that each gives the same result twice.
func TestDamagedCalls(t *testing.T) {
	b := &bench{T: t, Rand: rand.New(rand.NewPCG(*seed, 0))}
	damage := func(s string) string {
		for range b.IntN(3) {
			at := b.IntN(len(s) + 1)
			s = s[:at] + b.pick("", "", hole, `\`, `"`, "(", "[", "{", "-", "/", "\n", "\xff", "0", ",") + s[min(len(s), at+b.IntN(3)):]
		}
		return s
	}
	names := slices.Sorted(maps.Keys(filter.Programs(nil)))
	for range 20 * *rounds {
		var args []string
		input := b.pick(manifest, versionsJSON, versionsYAML)
		switch b.IntN(5) {
		case 0:
			args, input = []string{"jq", b.pick(".", ".include[]", ".kubernetes") + "|" + b.jqFilter(3)}, versionsJSON
		case 1:
			args, input = []string{"yq", b.pick(".", ".include[]", ".kubernetes") + "|" + b.yqFilter(3)}, versionsYAML
		case 2:
			args = []string{"awk", b.pick("{print $1}", "{exit 1}")}
		case 3:
			args = []string{"sed", b.pick("", "1,/a/", "$!") + b.pick("s/"+b.pattern(false, 2)+`/\1&/g`, "y/a/b/", `a\ x`, "{N;D}")}
		default:
			args = strings.Split(b.pick(names...)+" "+b.several(3, " ", func() string {
				return b.pick("-d", "-n", "-e", "-f", "-i", "-k1", "-c", "-s", "--arg", "2", "a-c", ":", "in", "")
			}), " ")
		}
		args[len(args)-1], input = damage(args[len(args)-1]), damage(input)
		run := func() string {
			out, _ := simulate(newMachine(map[string]string{"in": input}), args, value.Plain(withHoles(input)))
			return out.String()
		}
		if first, second := run(), run(); first != second {
			t.Errorf("%q gives %q, then %q", args, first, second)
		}
	}
}
