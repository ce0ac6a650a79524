// Package fakegithub stands in for the Git and branch endpoints of GitHub's API, in tests.
package fakegithub

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// GitHub is an http.Handler that holds one repository. Add commits before it serves.
type GitHub struct {
	// Repository is OWNER/NAME.
	Repository string
	// Token, where set, makes the repository private.
	Token string
	// MostEntries, where set, cuts longer listings short.
	MostEntries int
	// Required holds the status checks that a branch's protection requires, by the branch's name.
	Required map[string][]string

	blobs   map[string][]byte
	trees   map[string][]entry
	parents map[string][]string

	mutex    sync.Mutex
	requests []string
}

type entry struct {
	Path string `json:"path"`
	Mode string `json:"mode"`
	Type string `json:"type"`
	SHA  string `json:"sha"`
	Size int    `json:"size,omitempty"`
}

// Commit adds a commit of some files, and returns its hash. An empty folder stands for a submodule.
func (g *GitHub) Commit(files fs.FS, parents ...string) string {
	if g.blobs == nil {
		g.blobs, g.trees, g.parents = map[string][]byte{}, map[string][]entry{}, map[string][]string{}
	}
	root := g.addTree(files, ".")
	id := hash("commit", fmt.Append(nil, root, parents))
	g.trees[id], g.parents[id] = g.trees[root], parents
	return id
}

func (g *GitHub) addTree(files fs.FS, folder string) string {
	entries := []entry{}
	for _, found := range must(fs.ReadDir(files, folder)) {
		name, e := path.Join(folder, found.Name()), entry{Path: found.Name(), Mode: "100644", Type: "blob"}
		var content []byte
		switch {
		case found.IsDir():
			e.Mode, e.Type, e.SHA = "040000", "tree", g.addTree(files, name)
			if len(g.trees[e.SHA]) == 0 {
				e.Mode, e.Type, e.SHA = "160000", "commit", hash("commit", []byte(name))
			}
		case found.Type() == fs.ModeSymlink:
			e.Mode, content = "120000", []byte(must(fs.ReadLink(files, name)))
		default:
			content = must(fs.ReadFile(files, name))
		}
		if e.Type == "blob" {
			e.SHA, e.Size = hash("blob", content), len(content)
			g.blobs[e.SHA] = content
		}
		entries = append(entries, e)
	}
	id := hash("tree", fmt.Append(nil, entries))
	g.trees[id] = entries
	return id
}

func hash(kind string, content []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "%s %d\x00%s", kind, len(content), content)))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Requests returns the addresses that were asked for and that hold some text.
func (g *GitHub) Requests(holding string) []string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(g.requests), func(address string) bool {
		return !strings.Contains(address, holding)
	})
}

var base64Line = regexp.MustCompile(`.{1,60}`)

func (g *GitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mutex.Lock()
	g.requests = append(g.requests, r.URL.RequestURI())
	g.mutex.Unlock()
	endpoint := strings.TrimPrefix(r.URL.Path, "/repos/"+g.Repository+"/")
	kind, id := path.Split(strings.TrimPrefix(endpoint, "git/"))
	type object = map[string]any
	var answer object
	switch {
	case g.Token != "" && r.Header.Get("Authorization") != "Bearer "+g.Token:
	case kind == "rules/branches/":
		fmt.Fprint(w, "[]")
		return
	case kind == "branches/":
		answer = object{"name": id, "protection": object{"required_status_checks": object{"contexts": g.Required[id]}}}
	case kind == "blobs/" && g.blobs[id] != nil:
		answer = object{"encoding": "base64", "content": base64Line.ReplaceAllString(base64.StdEncoding.EncodeToString(g.blobs[id]), "$0\n")}
	case kind == "trees/" && g.trees[id] != nil:
		entries := g.list(id, "", r.URL.Query().Has("recursive"))
		truncated := g.MostEntries > 0 && len(entries) > g.MostEntries
		if truncated {
			entries = entries[:g.MostEntries]
		}
		answer = object{"tree": entries, "truncated": truncated}
	case kind == "commits/" && g.trees[id] != nil:
		parents := []object{}
		for _, parent := range g.parents[id] {
			parents = append(parents, object{"sha": parent})
		}
		answer = object{"parents": parents}
	}
	if answer == nil {
		http.Error(w, `{"message": "Not Found"}`, http.StatusNotFound)
		return
	}
	answer["sha"] = id
	_ = json.NewEncoder(w).Encode(answer) // the client may have left
}

func (g *GitHub) list(id, folder string, recursive bool) []entry {
	entries := []entry{}
	for _, e := range g.trees[id] {
		e.Path = path.Join(folder, e.Path)
		entries = append(entries, e)
		if recursive && e.Type == "tree" {
			entries = append(entries, g.list(e.SHA, e.Path, true)...)
		}
	}
	return entries
}
