package filter_test

import (
	"strings"
	"testing"
)

const manifest = `# versions
GO_VERSION=1.22.3
go 1.23.0
  image: kindest/node:v1.30.0@sha256:abc
  tag: "$TAG ${NAME} $NONE ${TAG:-x}"

FROM golang:1.22-alpine AS build
v1.9.0
v1.10.0-rc.1
v1.10.0
v1.10.0
`

func TestCoreutils(t *testing.T) {
	b := newBench(t, "cut", "GNU")
	b.followed(manifest, `
		cat
		cat in other - missing
		tee -a in
		cut -d: -f2
		cut -d . -f 1,2 in
		cut --delimiter== --fields=2- -s
		cut -c2-
		cut -d. -f1,3 --output-delimiter=-
		tr -d '\n'
		tr '[:upper:]' '[:lower:]'
		tr -d '[:space:]'
		tr './:' '-'
		tr -cd '[:alnum:]._-'
		tr -s ' ' '\n'
		head -1
		head -n -2 in
		head -c 7
		tail -n1
		tail -n +3
		sort -V
		sort -t. -k1,1 -k2,2n -u
		sort -C -V
		sort -r -o in in
		uniq -c
		wc -l
		wc -w in
		paste -sd, -
		seq 3
		seq -s, 0 2 7
		seq -w 8 11
		dirname a/b/ / a /a a//b
		basename hack/up.sh .sh
		basename -s .yml a/b.yml / .yml`)
	b.generated(85, func() ([]string, string) {
		set := func() string {
			return b.several(2, "", func() string { return b.pick("a", "a-c", ".", `\n`, "[:digit:]", "[:lower:]", "-", " ", "A-Z") })
		}
		count := b.pick("", "", "+", "-") + b.pick("0", "1", "2", "7")
		list := b.several(2, ",", func() string { return b.pick("1", "2", "2-", "-2", "2-3", "5") })
		return [][]string{
			{"cut", "-d" + b.pick(".", " ", ":"), b.pick("-f", "-sf"), list},
			{"cut", "-c", list, b.pick("--complement", "in")},
			{"tr", b.pick("--", "-s", "-ds", "-c"), set(), b.pick("_", "xy", "A-Z", `\n`)},
			{"tr", b.pick("-d", "-s", "-cd"), "--", set()},
			{b.pick("head", "tail"), b.pick("-n", "-c"), count},
			{"sort", b.pick("-V", "-n", "-r", "-u", "-rV", "-uV", "-un", "-s", "-CV")},
			{"sort", b.pick("-t.", "-r", "-u", "-t-"), b.pick("-k2", "-k2,2n", "-k1,1r", "-k2V"), b.pick("-k1", "-s")},
			{"uniq", b.pick("-c", "-d", "-u", "in")},
			{"wc", b.pick("-l", "-w", "-c")},
			{"paste", "-s", b.pick("-d,", "-d ", "in")},
		}[b.IntN(10)], b.versions()
	})
}

func TestVersionOrder(t *testing.T) {
	b := newBench(t, "sort", "GNU")
	b.generated(100, func() ([]string, string) {
		return []string{"sort", b.pick("-V", "-uV", "-n")}, b.text("1", "01", "10", ".", ".", "-", "rc", "~", "v", "a", "+", "0")
	})
}

func TestRev(t *testing.T) { newBench(t, "rev", "util-linux").followed(manifest, "rev\nrev in") }

func TestEnvsubst(t *testing.T) {
	newBench(t, "envsubst", "GNU").followed(manifest, "envsubst\nenvsubst '$TAG,${NONE}'")
}

func TestGrep(t *testing.T) {
	b := newBench(t, "grep", "GNU")
	b.followed(manifest, `
		grep -q '^go ' in
		grep -q absent
		grep -q go missing
		grep -oE 'v[0-9]+\.[0-9]+'
		grep -m1 -o '[0-9.]*$' in
		grep -oP 'GO_VERSION=\K.*'
		grep -Po '(?<=golang:)\d+\.\d+'
		grep -oP '^FROM \K\S+(?= AS)'
		grep -A1 -n -e image -e '^go'
		grep --color=never -oP '(?<=v)\d+(\.\d+){2}'
		grep -v '^\s*#'
		grep -Fx v1.10.0
		grep -wi from
		grep -c v1 in other
		grep -l two in other
		grep -f other in other
		egrep 'rc|alpine'
		fgrep '${'`)
	b.generated(70, func() ([]string, string) {
		syntax := b.pick("-G", "-E", "-P", "-F")
		pattern := b.pattern(syntax != "-G", 2)
		if syntax == "-P" {
			pattern = b.pick("", "", `a\K`, `(?<=v)`, `(?<=\.)`, `[a-z]+\K`) + pattern + b.pick("", "", `(?=\.)`, `(?=a|$)`)
		}
		options := b.several(2, " ", func() string {
			return b.pick("-o", "-o", "-v", "-i", "-w", "-x", "-q", "-c", "-n", "-m1", "-A1", "-B1", "-H")
		})
		return append([]string{"grep", syntax, "-e", pattern}, strings.Fields(options)...), b.versions()
	})
}

func TestSed(t *testing.T) {
	b := newBench(t, "sed", "GNU")
	b.followed(manifest, `
		sed 's/^v//'
		sed -i 's|kindest/node:.*|kindest/node:v1.31.0|g' in
		sed -i.bak -e '/^#/d' -e 's/\(GO_VERSION=\).*/\11.24/' in
		sed -n 's/^go \([0-9]*\.[0-9]*\).*/\1/p' in
		sed -nE '/^FROM/{s/.*:([^ ]+).*/\1/;p;q}'
		sed -r 's/[[:space:]]+//g; s/\//-/'
		sed 's/.*/\L&/'
		sed '/image:/a\  pull: always'
		sed '1i first'
		sed '/^go /c\go 1.25'
		sed -n '/^go/,/^$/p'
		sed '0,/v1/s//v2/'
		sed -n '$='
		sed '2q;d' in other
		sed ':a;N;$!ba;s/\n/,/g'
		sed -n '/image/{n;p}'
		sed 'y/./_/'
		sed 's/1/one/2' missing in`)
	b.generated(80, func() ([]string, string) {
		extended := b.IntN(2) == 0
		address := func() string { return b.pick("1", "2", "3", "$", "/a/", "/"+b.pattern(extended, 0)+"/") }
		script := b.several(3, "\n", func() string {
			pattern := b.pattern(extended, 1)
			replacement := b.pick("", "x", "[&]", `\n`, `\U&b`, `\&`)
			if strings.Contains(pattern, "(") {
				replacement = `<\1>`
			}
			s := "s/" + pattern + "/" + replacement + "/" + b.pick("", "g", "p", "2", "I", "2g")
			return b.pick("", "", "", address(), address()+"!", address()+","+b.pick(address(), "+1")) +
				b.pick(s, s, s, s, s, s, "d", "p", "a x", `i\  y`, "c z", "{p;d}", "n", "N", "h", "G", "x", "H", "g", "=", "P", "D", "t", "b", "{q}", "y/ab/ba/")
		})
		args := []string{"sed", b.pick("-n", "-s", "-i", "-u"), "-e", script, "in"}
		if extended {
			args[1] = "-E" + args[1][1:]
		}
		// D starts again without reading, so with these commands it may never end.
		if strings.Contains(script, "D") && strings.ContainsAny(script, `GgxH\`) {
			args[3] = "$!N;P;D"
		}
		return args, b.versions()
	})
}
