package textutil

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/source"
)

// query handles jq and yq where the filter is a path, such as .kind["1.33"].
func query(c call) bool {
	args, variables := slices.Clone(c.Args), map[string]string{}
	for i := len(args) - 3; i > 0; i-- {
		if i+2 < len(args) && args[i].String() == "--arg" {
			variables["$"+args[i+1].String()] = args[i+2].String()
			args = slices.Delete(args, i, i+3)
		}
	}
	c.Command = c.With(args)
	o, operands := c.parse("oI")
	if len(operands) > 0 && slices.Contains([]string{"e", "eval"}, operands[0].String()) {
		operands = operands[1:]
	}
	if o.has("i", "inplace") && len(operands) > 1 {
		// The filter stands in for the file, so an image that it sets is still seen.
		c.write(operands[len(operands)-1], value.Concat(value.UnknownText(), value.Plain("\n"), operands[0]), false)
	}
	if c.Out == nil || len(operands) == 0 || len(operands) > 2 || !o.only("r c e j M o I raw-output compact-output") {
		return false
	}
	filter := strings.TrimSpace(operands[0].String())
	if strings.ContainsAny(filter, "|(="+value.Hole) {
		return false
	}
	input := c.input(operands[1:])
	if !c.machine.Spend(input.Len()/4, c.At) {
		return false
	}
	root, ok := parseData(input)
	found, walked := walk(root, filter, variables)
	yamlOut := c.Name() == "yq" && !strings.Contains(o.last("o"), "j")
	switch {
	case !ok || !walked || yamlOut && !found.IsScalar():
		return false
	case found.Kind == value.String && (yamlOut || o.has("r", "j", "raw-output")):
		c.Println(found.Text)
	case o.has("c", "compact-output") || o.last("I") == "=0" || o.last("I") == "0":
		c.Println(found.JSON(""))
	default:
		c.Println(found.JSON("  "))
	}
	return true
}

// parseData reads JSON, or a YAML file that stands unchanged in the repository.
func parseData(input value.Text) (value.Value, bool) {
	if v, err := value.FromJSON(input); err == nil {
		return v, true
	}
	file := input.At().File
	if file == nil || file.Text != input.String() {
		return value.Value{}, false
	}
	doc, err := source.Parse(file)
	if err != nil || doc.Root == nil {
		return value.Value{}, false
	}
	return ofYAML(doc.Root), true
}

func ofYAML(n *source.Node) value.Value {
	switch n.Kind {
	case source.Sequence:
		list := value.OfItems(nil)
		for _, item := range n.Items {
			list.Items = append(list.Items, ofYAML(item))
		}
		return list
	case source.Mapping:
		object := value.OfFields()
		for _, pair := range n.Pairs {
			object.Fields = append(object.Fields, value.Field{Key: pair.Key.Text, Value: ofYAML(pair.Value)})
		}
		return object
	}
	// yq, unlike GitHub, prints a number as it is written.
	v := value.OfNode(n)
	v.Text = value.OfScalar(n)
	if v.Kind == value.Number {
		v.Kind = value.String
	}
	return v
}

var pathStep = regexp.MustCompile(`^(?:\.([A-Za-z_][\w-]*)|\."([^"]*)"|\.?\["([^"]*)"\]|\.?\[(\d+|\$\w+)\])`)

func walk(v value.Value, filter string, variables map[string]string) (value.Value, bool) {
	for filter = strings.TrimSpace(filter); filter != "" && filter != "."; {
		match := pathStep.FindStringSubmatch(filter)
		if match == nil {
			return v, false
		}
		key := strings.Join(match[1:], "")
		if strings.HasPrefix(match[4], "$") {
			key = variables[key]
		}
		var ok bool
		if i, err := strconv.Atoi(key); err == nil && v.Kind == value.Array && i >= 0 && i < len(v.Items) {
			v = v.Items[i]
		} else if v, ok = v.Lookup(key); !ok {
			return v, false
		}
		filter = filter[len(match[0]):]
	}
	return v, true
}
