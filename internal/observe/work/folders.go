package work

import (
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// Folder is a folder of the repository whose name comes from a matrix value.
type Folder struct {
	Key, Name string
	// Parent is shared by all jobs.
	Parent *Listing
}

// Listing describes the folders in one folder of the repository.
type Listing struct {
	Path    string
	Members []Member
}

// Member is one folder of a Listing.
type Member struct {
	Name string
	// Entries are the names of its own files and folders, in order.
	Entries []string
	// HasTests means that it holds a file, a folder or a package script that is named for tests.
	HasTests bool
	// Mentioned means that a workflow of the repository has its name, even in a comment.
	Mentioned bool
}

type listingKey struct {
	tree world.Tree
	path string
}

const (
	maxFolders     = 16
	maxFolderTries = 128
	maxPathLength  = 300
	// A folder with more members than this is not one that people list by hand.
	maxMembers = 500
)

// noteFolders finds the folder that a word names up to the end of its first matrix value.
func (o *Observer) noteFolders(word value.Text, dir string, at *world.Site) {
	if word.Key() == "" || word.Len() > maxPathLength || o.folderTries >= maxFolderTries {
		return
	}
	flat := word.String()
	for part := range word.Parts() {
		if part.Key == "" || part.Start == part.End || part.End < len(flat) && flat[part.End] != '/' {
			continue
		}
		start := strings.LastIndexAny(flat[:part.Start], "= ") + 1
		o.noteFolder(part.Key, world.Resolve(dir, flat[start:part.End]), at)
		return
	}
}

// noteWorkingFolder finds the matrix value that a command's folder ends in. The folder itself has no origin.
func (o *Observer) noteWorkingFolder(c *world.Command) {
	if c.Dir == o.dir {
		return
	}
	o.dir = c.Dir
	for _, stop := range o.facts.Stops {
		entered := stop.Slot == "working-directory" || stop.Receiver == "cd" || stop.Receiver == "pushd"
		written := strings.TrimSuffix(o.valueOf(stop.Key), "\n")
		if entered && strings.HasSuffix(c.Dir, "/"+path.Clean(written)) {
			o.noteFolder(stop.Key, c.Dir, &c.Site)
		}
	}
}

func (o *Observer) noteFolder(key, absolute string, at *world.Site) {
	o.folderTries++
	if len(o.facts.Folders) >= maxFolders || o.folderTries > maxFolderTries || strings.Contains(absolute, value.Hole) {
		return
	}
	file := at.Stat(absolute)
	if file.Kind != world.Folder || file.Tree == nil || file.Name == "." {
		return
	}
	parent := listingKey{file.Tree, path.Dir(file.Name)}
	listing := o.library.listings.Get(parent, func() *Listing {
		return parent.list(o.library.mentions.Get(parent.tree, parent.wordsOfWorkflows))
	})
	folder := Folder{Key: key, Name: path.Base(file.Name), Parent: listing}
	if !slices.Contains(o.facts.Folders, folder) {
		o.facts.Folders = append(o.facts.Folders, folder)
	}
}

func (k listingKey) list(mentioned map[string]bool) *Listing {
	listing := &Listing{Path: k.path}
	names := k.tree.List(k.path)
	if len(names) > maxMembers {
		return listing
	}
	for _, name := range names {
		folder := path.Join(k.path, name)
		if k.tree.Kind(folder) != world.Folder {
			continue
		}
		member := Member{Name: name, Entries: k.tree.List(folder), Mentioned: mentioned[name]}
		member.HasTests = slices.ContainsFunc(member.Entries, knowledge.NamesTest) || k.hasTestScript(folder)
		listing.Members = append(listing.Members, member)
	}
	return listing
}

func (k listingKey) hasTestScript(folder string) bool {
	manifest, err := k.tree.Open(path.Join(folder, "package.json"))
	return err == nil && strings.Contains(manifest.Text, `"test"`) && !strings.Contains(manifest.Text, "no test specified")
}

// wordsOfWorkflows returns all that may be a folder's name in the repository's workflows.
func (k listingKey) wordsOfWorkflows() map[string]bool {
	separates := func(r rune) bool { return strings.ContainsRune(" \t\r\n/\\'\"`,:;=()[]{}#*|", r) }
	words := map[string]bool{}
	for _, name := range k.tree.List(repo.WorkflowDir) {
		if file, err := k.tree.Open(path.Join(repo.WorkflowDir, name)); err == nil {
			for word := range strings.FieldsFuncSeq(file.Text, separates) {
				words[strings.TrimRight(word, ".")] = true
			}
		}
	}
	return words
}
