package matrix

import (
	"strings"
	"testing"
)

// Entries are split at "|". Each starts in column 3, on its own line.
func TestMerges(t *testing.T) {
	for _, c := range []struct {
		entries   string
		bracketed bool
		want      string
	}{
		{"v1.37.0\n  v1.36.4|v1.35.8", true, "v1.37.0|v1.36.4"},
		{"1.20 1.21", true, "1.20|1.21"},
		{"18|20 22", true, "20|22"},
		{"3.11|3.12. 3.13", true, "3.12|3.13"},
		{"3.9 '3.10'|'3.11'", true, "3.9|3.10"},
		{"'3.1'|'3.3, 3.4'", true, "3.3|3.4"},
		{"stable|1.24.x, 1.25.x", false, "1.24.x|1.25.x"},
		{"ubuntu-latest|macos-14 windows-2022", true, "macos-14|windows-2022"},
		{"postgres:15|postgres:16 postgres:17", true, "postgres:16|postgres:17"},
		{"'tls'|cache 'metrics'", true, "cache|metrics"},
		{"Linux GCC|Linux Clang\n  Cross MinGW", true, "Linux Clang|Cross MinGW"},
		{"chromium|firefox\n   - webkit", false, "firefox|webkit"},
		{"chromium|firefox\n  webkit", false, "firefox|webkit"},

		{"1 of 2|2 of 2", true, ""},
		{"advisories|bans licenses sources", false, ""},
		{"lint|e2e e2e-upgrade", false, ""},
		{"''|--skip x", true, ""},
		{"Ubuntu 18.04 GCC|Ubuntu 20.04 GCC", true, ""},
		{`"3.13"|"3.14.0-alpha - 3.14"`, false, ""},
		{`"linux/amd64"|"linux/arm, linux/arm64"`, false, ""},
		{`"cp39-*"|"cp310-* cp311-*"`, true, ""},
		{`"0"|"1"|"2,3"`, true, ""},
		{`"7.5"|"8.0"|"7.5 8.0"`, true, ""},
		{`"7.0"|"7.5 8.0"|"8.6 9.0"`, true, ""},
		{"-DA=1|-DB=1\n  -DC=1", false, ""},
		{"tests/a|tests/b\n  tests/c", false, ""},
		{"a short one|a long one that\n    is wrapped", true, ""},
		{"1.2|${{ a }} ${{ b }}", false, ""},
	} {
		var entries []Entry
		for written := range strings.SplitSeq(c.entries, "|") {
			entries = append(entries, Entry{written, 3, true})
		}
		var got []string
		for _, merge := range Merges(entries, c.bracketed) {
			for _, part := range merge.Parts {
				got = append(got, entries[merge.Entry].Written[part[0]:part[1]])
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q: got %q, want %q", c.entries, got, c.want)
		}
	}
}
