package images

import (
	"regexp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
)

// template is a node image that code builds from an environment variable.
type template struct {
	prefix    value.Text
	variables []string
}

var (
	// The prefix, then a concatenation, a format's argument or an interpolation.
	templatePattern = regex.Lazy(`["'\x60]((?:docker\.io/)?` + NodeRepository + `:v?)` +
		`(?:["'\x60]\s*\+\s*([^,;\n+]+)[,;\n]|` +
		`(?:%[sv]|\{\})["'\x60]\s*(?:,|%|\.format\()\s*([^,\n]+)|[$#]?\{([^}\n]+)\}["'\x60])`)
	variablePattern = regex.Lazy(`(?:["']|\benv\.)([A-Z][A-Z0-9_]*)\b`)
	namePattern     = regex.Lazy(`^\*?(?:\w+\.)*(\w+)[\s)}]*$`)
)

// templatesIn finds a file's templates, and the variables that may fill each.
func templatesIn(file *source.File, neighbours []*source.File) []template {
	if !strings.Contains(file.Text, NodeRepository+":") {
		return nil
	}
	var templates []template
	for _, match := range templatePattern().FindAllStringSubmatchIndex(file.Text, 8) {
		prefix := value.OfFile(file).Slice(match[2], match[3])
		before := strings.TrimSpace(prefix.At().Before())
		if strings.HasPrefix(before, "//") || strings.HasPrefix(before, "#") {
			continue
		}
		filler := file.Text[max(match[4], match[6], match[8]):max(match[5], match[7], match[9])]
		variables := variablesIn(filler)
		if name := namePattern().FindStringSubmatch(filler); name != nil {
			for _, f := range append([]*source.File{file}, neighbours...) {
				if variables == nil {
					variables = variablesAssignedTo(name[1], f.Text)
				}
			}
		}
		templates = append(templates, template{prefix, variables})
	}
	return templates
}

func variablesIn(code string) (names []string) {
	for _, match := range variablePattern().FindAllStringSubmatch(code, -1) {
		names = append(names, match[1])
	}
	return names
}

// variablesAssignedTo finds the environment variables on lines that assign a name.
func variablesAssignedTo(name, code string) (variables []string) {
	assigns := regexp.MustCompile(`\b` + name + `\b[^=("']*[:=]`)
	for line := range strings.Lines(code) {
		if strings.Contains(line, name) && assigns.MatchString(line) && strings.Contains(strings.ToLower(line), "env") {
			variables = append(variables, variablesIn(line)...)
		}
	}
	return variables
}
