package makefile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

// database is what reading the makefiles gives.
type database struct {
	variables  map[string]*variable
	exported   map[string]bool
	targets    map[string][]*target
	patterns   []patternRule
	generators []*generator
	firstGoal  string
	clock      int

	found, exportAll, oneShell bool
	// incomplete means that an included file is missing.
	incomplete bool
}

// Cache holds a repository's parsed makefiles and databases. It is safe for
// concurrent use.
type Cache struct {
	parsed repo.Memo[*source.File, []statement]
	places repo.Memo[string, *readings]
}

// readings are those of the same files in the same folder.
type readings struct {
	mutex sync.Mutex
	list  []*reading
}

// reading is a database, with all that it depends on.
type reading struct {
	*database
	consulted map[string]*variable
	texts     map[string]string
	values    map[*variable]value.Text
	gists     *repo.Memo[*target, string]
	// cost is charged to each workflow that uses the database, whichever read it.
	cost int
	id   string
}

// DefaultFiles are the names that make tries, in order, where it is given no file.
var DefaultFiles = []string{"GNUmakefile", "makefile", "Makefile"}

// read sets the run's database, from an earlier run where that would give the same.
func (m *run) read(files []string) {
	key := m.dir + "\x00" + strings.Join(files, "\x00")
	known := m.cache.places.Get(key, func() *readings { return new(readings) })
	known.mutex.Lock()
	list := known.list
	known.mutex.Unlock()
	if i := slices.IndexFunc(list, m.fits); i >= 0 {
		r := list[i]
		m.database, m.shared, m.gists = r.database, true, r.gists
		if maps.Copy(m.values, r.values); !m.Budget.Again(r.id) {
			m.Spend(r.cost, m.at)
		}
		return
	}
	m.database = &database{variables: map[string]*variable{}, exported: map[string]bool{}, targets: map[string][]*target{}}
	m.consulted, m.texts, m.gists = map[string]*variable{}, map[string]string{}, new(repo.Memo[*target, string])
	left := m.Budget.Left()
	m.found = files == nil && slices.ContainsFunc(DefaultFiles, m.load)
	for _, file := range files {
		m.found = m.load(file) || m.found
	}
	const mostReadings = 64
	known.mutex.Lock()
	defer known.mutex.Unlock()
	if len(known.list) < mostReadings && m.Budget.Left() > 0 {
		id := fmt.Sprint(key, "\x00", len(known.list))
		known.list = append(known.list, &reading{m.database, m.consulted, m.texts, maps.Clone(m.values), m.gists, left - m.Budget.Left(), id})
		m.Budget.Again(id)
		m.shared = true
	}
	m.consulted, m.texts = nil, nil
}

func (m *run) fits(r *reading) bool {
	m.Spend(len(r.consulted)/32, m.at)
	for name, then := range r.consulted {
		now := m.outside(name)
		if (now == nil) != (then == nil) || now != nil && (now.origin != then.origin || !now.text.Same(then.text)) {
			return false
		}
	}
	for name, then := range r.texts {
		if now, _ := m.Host.Read(name); now.String() != then {
			return false
		}
	}
	return true
}

// own returns the database to change, as $(eval) in a recipe does.
func (m *run) own() *database {
	if m.shared {
		db := *m.database
		db.variables, db.exported, db.targets, db.patterns = maps.Clone(db.variables), maps.Clone(db.exported), maps.Clone(db.targets), slices.Clip(db.patterns)
		m.Spend(len(db.variables)/4+len(db.targets)/4, m.at)
		m.database, m.shared, m.gists = &db, false, new(repo.Memo[*target, string])
	}
	return m.database
}

// gist returns a recipe as it is written, with the text of every variable that it
// may expand, so that the host can tell if it matters. It is "" where the recipe
// must be expanded anyway.
func (m *run) gist(t *target) string {
	return m.gists.Get(t, func() string { return m.gather(t) })
}

func (m *run) gather(t *target) string {
	var texts []string
	for _, line := range t.recipe {
		texts = append(texts, line.text.String())
	}
	seen := map[string]bool{}
	for i := 0; i < len(texts); i++ {
		for rest := texts[i]; strings.Contains(rest, "$"); {
			_, rest, _ = strings.Cut(rest, "$")
			if rest == "" || rest[0] != '(' && rest[0] != '{' {
				// $< and its like stand for files, any of which may be a script.
				if strings.HasPrefix(rest, "<") || strings.HasPrefix(rest, "^") || strings.HasPrefix(rest, "*") {
					return ""
				}
				rest = strings.TrimPrefix(rest, "$")
				continue
			}
			name := strings.TrimPrefix(rest[1:], "call ")
			end := strings.IndexAny(name, " ,:)}$")
			if end < 0 || name[end] == '$' || name[:end] == "eval" || len(texts) > 200 || len(texts[i]) > 16<<10 {
				return ""
			}
			if name = name[:end]; !seen[name] {
				seen[name] = true
				for v := m.variables[name]; v != nil; v = v.previous {
					texts = append(texts, v.text.String())
				}
			}
		}
	}
	return strings.Join(texts, "\n")
}
