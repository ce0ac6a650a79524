package images

import (
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// reach is what a script might do, judged from the words in it and in the files
// that it names. It errs on the side of too much, and is far cheaper than
// following the script, which most jobs never need.
type reach uint16

const (
	// anything is in every script's reach.
	anything reach = 1 << iota
	startsCluster
	usesKind
	buildsNode
	runsImage
	makesImage
	setsVariables
	writesFiles
	runsCode
	// mayMakeImage is only a hint that a program builds one.
	mayMakeImage

	everything = ^reach(0)
)

var reachWords = []struct {
	reach reach
	words []string
}{
	{startsCluster, []string{"kindest", "create cluster ", "create cluster\n", "create cluster\\", "create cluster)", "kind create"}},
	{buildsNode, []string{"node-image"}},
	{usesKind, []string{"node-image", "docker load", "image load", " load docker-image", " load image-archive", "sigs.k8s.io/kind", "sigs/kind", "kind.sigs"}},
	{makesImage, []string{"docker", "podman", "nerdctl", "buildah", "container_", "crane", "skopeo", "regctl", "oras "}},
	{mayMakeImage, append([]string{"ko "}, buildWords...)},
	{setsVariables, []string{"github_env", "github_output"}},
	{writesFiles, []string{"sed ", "sed)", "envsubst", "yq", ".j2", ".tmpl", ".tpl", "<<", "kind"}},
	{runsCode, []string{"test", "go run", "ginkgo", "mage", "python", "tox", "nox", "node", "npm", "npx", "yarn", "cargo", "rake", "mvn", "gradle", "pnpm", "just", "task"}},
}

func wordsReach(text string) reach {
	text = strings.ToLower(text + "\n")
	found := anything
	for _, group := range reachWords {
		if containsAny(text, group.words...) {
			found |= group.reach
		}
	}
	if strings.Contains(text, "k3d") || runsContainer(text, " run ") || runsContainer(text, " pull ") || runsContainer(text, " create ") {
		found |= runsImage
	}
	return found
}

// runsContainer reports whether a verb follows docker, or a variable that may hold it.
func runsContainer(text, verb string) bool {
	for {
		before, after, found := strings.Cut(text, verb)
		if !found {
			return false
		}
		program := before[strings.LastIndexAny(before, " \t\n")+1:]
		if containsAny(program, "docker", "podman", "nerdctl", "container", "image", "engine", "runtime", "cri") {
			return true
		}
		text = after
	}
}

// located is a script or a file's path, with the repository folder it runs in.
type located struct{ text, dir string }

// reachOf returns the reach of a script that runs in a folder of the runner.
func (r *run) reachOf(script, dir string) reach {
	inside, ok := r.inRepo(dir)
	if !ok {
		inside = "."
	}
	for c := r.checkouts; c != nil; c = c.previous {
		if below, ok := strings.CutPrefix(c.dir, workspace+"/"); ok && c.own {
			script = strings.ReplaceAll(script, below+"/", "./")
		}
	}
	r.Budget.Spend(len(script) / 256)
	return r.reaches.Get(located{script, inside}, func() reach {
		found := wordsReach(script)
		seen := map[located]bool{}
		for queue := r.filesNamed(namesIn(script), inside, inside); len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !seen[next] {
				seen[next] = true
				own := r.scans.Get(next.text, func() scan { return r.scanFile(next.text) })
				found |= own.reach
				queue = append(queue, r.named.Get(next, func() []located { return r.filesNamed(own.names, next.dir, path.Dir(next.text)) })...)
			}
			if len(seen) > limit.FilesFollowed.Max {
				return everything
			}
		}
		return found
	})
}

// scan is what one file does itself, and what it names.
type scan struct {
	reach reach
	names names
}

func (l *Library) scanFile(name string) scan {
	file, err := l.Repo.File(name)
	switch {
	case err != nil || strings.IndexByte(file.Text, 0) >= 0:
		return scan{}
	case len(file.Text) > limit.ScriptSize.Max:
		return scan{reach: everything}
	}
	var code strings.Builder
	code.Grow(len(file.Text))
	for line := range strings.Lines(file.Text) {
		if !strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
			code.WriteString(line)
		}
	}
	return scan{wordsReach(code.String()), namesIn(code.String())}
}
