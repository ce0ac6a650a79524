package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
)

// Dropped is something that a matrix tested, and that no job tests now.
type Dropped struct {
	// Subject is a tool such as "Go", or else the matrix key. It is "" for a runner or a system.
	Subject, Value string
	// Systems is set where the value is still tested, but no longer on these.
	Systems []string
	// StillNamed lists lines that name a dropped version.
	StillNamed []source.Span
}

// String returns a phrase such as "Go 1.23 on Windows".
func (d Dropped) String() string {
	text := strings.TrimSpace(d.Subject + " " + d.Value)
	if len(d.Systems) > 0 {
		text += " on " + strings.Join(d.Systems, " or ")
	}
	return text
}

var (
	toolNames = map[string]string{
		"go": "Go", "golang": "Go", "python": "Python", "py": "Python", "node": "Node", "nodejs": "Node", "java": "Java", "jdk": "Java",
		"ruby": "Ruby", "rust": "Rust", "php": "PHP", "k8s": "Kubernetes", "kube": "Kubernetes", "kubernetes": "Kubernetes",
	}
	versionSuffix = regexp.MustCompile(`(.)[-_.]?(?:versions?|ver)$`)
	// Values such as 3.9, v1.33.1, 20.x and pypy3.10.
	versionLike = regexp.MustCompile(`^v?\d+(\.|$)|\d\.\d`)
)

// subjectOf names a key so that go, go-version and setup.go are one subject.
func subjectOf(key string) string {
	key = versionSuffix.ReplaceAllString(strings.ToLower(key), "$1")
	last := key[strings.LastIndexByte(key, '.')+1:]
	return cmp.Or(toolNames[last], last)
}

// tested is a value on a system. Either may be left empty, to stand for any.
type tested struct{ subject, value, system string }

// unknownSystem is that of a runner whose labels do not tell.
const unknownSystem = "?"

// coverage is all that one revision's jobs test.
type coverage map[tested]bool

func coverageOf(groups []*group) coverage {
	c := coverage{}
	for _, g := range groups {
		for _, r := range g.runs {
			for _, system := range r.systems() {
				c.add(r, cmp.Or(system, unknownSystem))
			}
		}
	}
	return c
}

func (c coverage) add(r *run, system string) {
	c[tested{system: system}] = true
	note := func(subject, text string) {
		c[tested{subject, plain(text), ""}], c[tested{subject, plain(text), system}] = true, true
	}
	for _, label := range r.Labels {
		note("", label.String())
	}
	for _, v := range r.values {
		if note(subjectOf(v.Key), v.Text); r.isLabel(v) {
			note("", v.Text)
		}
	}
	// A job with no matrix may test the version too, as a called workflow's input or as a tool.
	for _, v := range Values(r.Inputs) {
		note(subjectOf(v.Key), v.Text)
	}
	for _, use := range r.Tools.Uses {
		note(subjectOf(use.Tool), use.Asked.String())
	}
}

// pythonTag is how tox and wheel builders write a version, such as py39 or cp310.
var pythonTag = regexp.MustCompile(`^(?:py|cp)([23])\.?(\d\d?)$`)

// spelt gives a version its usual spelling.
func spelt(text string) string { return pythonTag.ReplaceAllString(text, "$1.$2") }

// plain drops what does not change a version's meaning, so that v1.23 and 1.23.x are one.
func plain(text string) string {
	text, _, _ = strings.Cut(spelt(text), "@sha256:")
	if v, ok := version.Parse(text); ok && v.Variant == "" {
		return strings.TrimSuffix(strings.TrimSuffix(text[len(v.Prefix):], ".x"), ".*")
	}
	return text
}

// losses collects what the earlier jobs tested and the present ones do not.
type losses struct {
	now      coverage
	arrivals arrivals
	found    []Dropped
	index    map[tested]int
}

// dropped lists the losses of the examined groups, which are some of the earlier ones.
func dropped(now, earlier, examined []*group) []Dropped {
	l := losses{now: coverageOf(now), index: map[tested]int{}}
	l.arrivals = arrivalsOf(l.now, coverageOf(earlier))
	for _, g := range examined {
		for _, old := range g.runs {
			l.examine(g, old)
		}
	}
	slices.SortStableFunc(l.found, func(a, b Dropped) int { return min(1, len(a.Systems)) - min(1, len(b.Systems)) })
	return l.found
}

func (l *losses) examine(g *group, old *run) {
	systems := slices.DeleteFunc(old.systems(), func(system string) bool {
		// On a runner of unknown kind, the job may still have the same system.
		return system == "" || old.successor != nil && slices.Contains(old.successor.systems(), "")
	})
	lostSystem, said := false, false
	systems = slices.DeleteFunc(systems, func(system string) bool {
		gone := !l.now[tested{system: system}]
		if gone {
			lostSystem, said = true, true
			l.add("", system, "")
		}
		return gone
	})
	var others []Value
	for _, v := range old.values {
		subject := subjectOf(v.Key)
		switch isVersion := versionLike.MatchString(spelt(v.Text)); {
		case !isTestable(subject, v.Text) || old.keepsSeries(v) || l.now.mends(g, old, v):
		case old.isLabel(v):
			if old.successor == nil && !lostSystem && !l.now[tested{"", plain(v.Text), ""}] {
				said = true
				l.add("", v.Text, "")
			}
		case l.stillTests(subject, v.Text, ""):
			for _, system := range systems {
				if isVersion && !l.stillTests(subject, v.Text, system) && !l.stillTests(subject, v.Text, unknownSystem) {
					said = true
					l.add(subject, v.Text, system)
				}
			}
		case old.successor != nil && !old.successor.has(v.Key):
			// The job runs on without the key, so the value may have moved into its steps.
		case isVersion || g.job.Matrix.Axis(v.Key) != nil:
			said = true
			l.add(subject, v.Text, "")
		default:
			others = append(others, v)
		}
	}
	// An include entry has many values that only go with its main one, which comes first.
	if !said && old.successor == nil && others != nil {
		l.add(subjectOf(others[0].Key), others[0].Text, "")
	}
}

func (l *losses) stillTests(subject, text, system string) bool {
	t := tested{subject, plain(text), system}
	return l.now[t] || l.arrivals.replace(t)
}

// isTestable leaves out names, switches, shard numbers, checksums and what is not known.
func isTestable(subject, text string) bool {
	return !slices.Contains([]string{"name", "title", "shard", "index"}, subject) && !slices.Contains([]string{"", "true", "false"}, text) &&
		!strings.Contains(text, "${{") && !strings.HasPrefix(text, "sha256:")
}

func (r *run) has(key string) bool {
	_, found := r.get(key)
	return found
}

func (l *losses) add(subject, text, system string) {
	key := tested{subject: subject, value: plain(text)}
	i, seen := l.index[key]
	if !seen {
		i, l.index[key] = len(l.found), len(l.found)
		l.found = append(l.found, Dropped{Subject: subject, Value: spelt(text)})
	}
	if system != "" && !slices.Contains(l.found[i].Systems, system) {
		l.found[i].Systems = append(l.found[i].Systems, system)
	}
}
