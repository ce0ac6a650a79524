package images

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var clusterTools = []struct {
	name  string
	verbs []string
}{
	{"kind", []string{"create cluster", "build node-image", "load docker-image",
		"get clusters", "get kubeconfig", "delete cluster", "export logs"}},
	{"k3d", []string{"cluster create"}},
}

// clusterCommand recognises kind or k3d behind another name, as in `go tool kind`
// or `$KIND create cluster`.
func clusterCommand(c *world.Command) *world.Command {
	for i := range min(len(c.Args), 8) {
		name, _, _ := strings.Cut(c.Arg(i)[strings.LastIndexByte(c.Arg(i), '/')+1:], "@")
		for _, tool := range clusterTools {
			isVerb := func(verb string) bool {
				first, second, _ := strings.Cut(verb, " ")
				return first == c.Arg(i+1) && second == c.Arg(i+2)
			}
			mayBe := slices.ContainsFunc(tool.verbs, isVerb) &&
				(knowledge.HasWord(name, tool.name) || strings.Contains(name, value.Hole))
			runByGo := name == tool.name && c.Name() == "go" && i > 1 && c.Arg(1) != "install" && c.Arg(1) != "get"
			if runByGo || mayBe {
				return c.With(append([]value.Text{value.Plain(value.Hole + "/" + tool.name)}, c.Args[i+1:]...))
			}
		}
	}
	return nil
}
