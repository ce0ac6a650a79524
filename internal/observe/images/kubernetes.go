package images

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/base/version"
)

// IsKubernetesVersion reports whether a named value is a Kubernetes version or a
// node image. The name must say so too, since Go's versions look the same.
func IsKubernetesVersion(name, text string) bool {
	if strings.Contains(text, NodeRepository+":") {
		return true
	}
	if !strings.HasPrefix(text, "1.") && !strings.HasPrefix(text, "v1.") {
		return false
	}
	v, ok := version.Parse(text)
	if !ok || len(v.Numbers) < 2 || v.Numbers[1] < 11 {
		return false
	}
	last := name[strings.LastIndexByte(name, '.')+1:]
	return !namesAny(last, knowledge.ClusterNeighbours) && namesAny(name, knowledge.ClusterWords)
}

// namesAny reports whether a name holds one of some words, by itself or joined to "version" as in k8sVersion.
func namesAny(name string, words []string) bool {
	return knowledge.HasWord(strings.ReplaceAll(strings.ToLower(name), "version", "-"), words...) ||
		knowledge.HasWord(name, words...)
}

func (o *Observer) watch(name string, text value.Text) {
	o.watching = o.watching || IsKubernetesVersion(name, text.String()) ||
		// Under any name, a matrix value of this form may be one.
		text.Key() != "" && strings.HasPrefix(text.String(), "v1.")
}
