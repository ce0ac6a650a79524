package rule

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var unlistedFolder = &Rule{
	ID: "unlisted-folder", Severity: Warning,
	Summary: "a folder that a list of folders leaves out, so that no job tests it",
	Doc: "A matrix that lists packages or modules by hand falls behind when a folder is added. The rule looks at a key " +
		"whose values name at least three folders side by side, in a job that may test them. It reports the other " +
		"folders there that have the files which all the listed ones have, such as `go.mod` or `package.json`, " +
		"if the list has most of such folders.\n\n" +
		"A folder is left alone if any workflow names it, even in a comment. So is one that has no tests while the " +
		"listed ones do, and one that another job tests from a folder above it.",
	Wrong: `
test:
  strategy:
    matrix:
      module: [api, cli, web]
  steps:
    - run: go test ./...
      working-directory: ${{ matrix.module }}` + unlistedFolderFiles,
	Right: `
test:
  strategy:
    matrix:
      module: [api, cli, store, web]
  steps:
    - run: go test ./...
      working-directory: ${{ matrix.module }}` + unlistedFolderFiles,
	run: func(p *pass) {
		for _, job := range p.matrices() {
			if !job.Settled() {
				continue
			}
			for _, list := range folderListsOf(job) {
				p.unlistedFolders(job, list)
			}
		}
	},
}

const unlistedFolderFiles = `
-- api/go.mod --
module example.com/api
-- cli/go.mod --
module example.com/cli
-- store/go.mod --
module example.com/store
-- web/go.mod --
module example.com/web`

// folderList holds the folders of one parent that a key names.
type folderList struct {
	key    string
	parent *work.Listing
	names  []string
}

func folderListsOf(job *plan.Job) (lists []*folderList) {
	for _, leg := range job.Legs {
		done := leg.AllWork()
		// Plain tools such as diff can make a test too.
		mayTest := done.Tests != value.No || knowledge.NamesTest(job.ID)
		for _, folder := range done.Folders {
			if !mayTest || leg.Value(folder.Key).Kind == value.Null {
				continue
			}
			at := slices.IndexFunc(lists, func(l *folderList) bool { return l.key == folder.Key && l.parent == folder.Parent })
			if at < 0 {
				at = len(lists)
				lists = append(lists, &folderList{key: folder.Key, parent: folder.Parent})
			}
			if !slices.Contains(lists[at].names, folder.Name) {
				lists[at].names = append(lists[at].names, folder.Name)
			}
		}
	}
	return lists
}

func (p *pass) unlistedFolders(job *plan.Job, list *folderList) {
	isListed := func(m work.Member) bool { return slices.Contains(list.names, m.Name) }
	listed := slices.DeleteFunc(slices.Clone(list.parent.Members), func(m work.Member) bool { return !isListed(m) })
	markers := markersOf(listed)
	if len(listed) < 3 || len(markers) == 0 {
		return
	}
	allHaveTests := !slices.ContainsFunc(listed, func(m work.Member) bool { return !m.HasTests })
	peers := 0
	var missing []string
	for _, member := range list.parent.Members {
		lacks := func(marker string) bool { return !slices.Contains(member.Entries, marker) }
		if slices.ContainsFunc(markers, lacks) || allHaveTests && !member.HasTests {
			continue
		}
		peers++
		if !isListed(member) && !member.Mentioned && !p.testsFromAbove(job, list.parent, member) {
			missing = append(missing, path.Join(list.parent.Path, member.Name))
		}
	}
	if len(missing) == 0 || 2*len(listed) <= peers {
		return
	}
	s := p.survey(job)
	at := slices.IndexFunc(s.keys, func(key *surveyedKey) bool { return key.path == list.key })
	if at < 0 {
		return
	}
	p.report(job, Finding{
		Span: s.keys[at].place(job, job.Legs[0]), Value: job.ID + " " + list.key + " " + strings.Join(missing, " "),
		variant: list.parent.Path,
		Message: fmt.Sprintf("matrix.%s leaves out %s", list.key, List(missing)),
		Effect: fmt.Sprintf("it lists %d of the %d folders there that have %s, and no workflow names the rest",
			len(listed), peers, List(markers)),
		Advice: "add what is missing to the list, or name it in a comment that says why it is left out",
	}, job.Legs...)
}

// markersOf returns the entries that all of some folders have, and that say what kind of folder each is.
func markersOf(members []work.Member) []string {
	if len(members) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(members[0].Entries), func(entry string) bool {
		lacks := func(m work.Member) bool { return !slices.Contains(m.Entries, entry) }
		isCommon := entry[0] == '.' || knowledge.HasWord(entry, "readme", "license", "changelog")
		return isCommon || slices.ContainsFunc(members, lacks)
	})
}

// testsFromAbove reports whether another job runs a language's tests in a folder above a member that is of that language.
func (p *pass) testsFromAbove(job *plan.Job, parent *work.Listing, member work.Member) bool {
	// The go command does not descend into another module.
	if slices.Contains(member.Entries, "go.mod") {
		return false
	}
	covers := func(run work.TestRun) bool {
		language := knowledge.ByID(run.Tool)
		if language == nil || run.Tests != value.Yes {
			return false
		}
		isItsFile := func(name string) bool {
			return slices.Contains(language.ProjectFiles, name) || slices.Contains(language.Extensions, path.Ext(name))
		}
		above := strings.HasPrefix(world.Resolve(world.Workspace, parent.Path)+"/", run.Dir+"/")
		return above && slices.ContainsFunc(member.Entries, isItsFile)
	}
	for _, w := range p.all {
		for leg := range w.Legs() {
			if w.Repo == p.Repo && leg.Root().Job != job && slices.ContainsFunc(leg.Work.TestRuns, covers) {
				return true
			}
		}
	}
	return false
}
