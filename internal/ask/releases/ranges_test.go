package releases

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// nodeSemver gives, for each range, the versions that it holds, or null where it is refused.
const nodeSemver = `
const semver = require(process.argv[1])
const [ranges, versions] = JSON.parse(require('fs').readFileSync(0))
console.log(JSON.stringify(ranges.map(r => semver.validRange(r) === null ? null : versions.filter(v => semver.satisfies(v, r)))))`

func sampleRanges() []string {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	version := func() string {
		return pick("", "", "", "v") + pick("0.10", "1", "1.x", "1.22", "1.22.x", "1.22.*", "1.22.0", "1.22.3", "1.22.3+4", "1.23", "1.23.0", "1.23.0-0", "1.23.0-alpha", "1.23.0-rc.1", "1.24.x", "2", "2.x.x")
	}
	comparator := func() string { return pick("", "", "=", "^", "~", ">", ">=", ">= ", "<", "<=") + version() }
	ranges := strings.Fields("* x tip lts lts/* latest 1.23rc1 1.23.0rc1 1.23-dev 1.x-dev 1.22t 1.22.3.4 1.22. go1.22 vv1.22 1.22.3* 1.22+ 1.22,1.23 >=1.22,<2 ==1.22 !=1.22 ~>1.22 V1.22")
	for range 600 {
		ranges = append(ranges, comparator(), comparator()+" "+comparator(), comparator()+" || "+comparator(), version()+" - "+version())
	}
	return ranges
}

func TestRangesAgreeWithNodeSemver(t *testing.T) {
	root, err := exec.Command("npm", "root", "--global").Output()
	library, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "npm", "node_modules", "semver"))
	if err != nil || library == nil {
		t.Skip("npm, which holds node-semver, is not installed")
	}
	ranges := sampleRanges()
	versions := strings.Fields("0.10.48 0.12.1 1.0.0 1.21.9 1.22.0 1.22.3 1.22.3+5 1.22.4 1.23.0-beta.1 1.23.0-rc.1 1.23.0 1.23.5 1.24.0-rc.1 1.24.1 2.0.0-rc.1 2.0.0 3.1.0")
	node := exec.Command("node", "-e", nodeSemver, library[0])
	node.Stdin = strings.NewReader(asJSON(t, [2][]string{ranges, versions}))
	output, err := node.Output()
	var held [][]string
	if err != nil || json.Unmarshal(output, &held) != nil {
		t.Fatalf("node: %v\n%s", err, output)
	}
	undecided, lenient := 0, 0
	for i, text := range ranges {
		r := parseRange(text)
		own := slices.DeleteFunc(slices.Clone(versions), func(v string) bool { return !r.holds(v) })
		switch {
		case r.constraint == nil && !r.invalid:
			undecided++
		case len(held[i]) == 0 && !r.invalid:
			// The library finds a version in a few ranges that hold none, which raises no alarm.
			lenient += min(1, len(own))
		case r.invalid != (held[i] == nil) || !slices.Equal(own, held[i]):
			t.Errorf("%q (invalid: %t) holds %v, and in node-semver %v", text, r.invalid, own, held[i])
		}
	}
	if undecided > len(ranges)/5 || lenient > len(ranges)/200 {
		t.Errorf("of %d ranges, %d are not read and %d hold too much", len(ranges), undecided, lenient)
	}
}
