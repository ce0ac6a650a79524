package plan

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

// ownInputs returns the inputs of a workflow that runs on its own: each default
// is assumed, and an input that must be given is unknown.
func ownInputs(def *workflow.Workflow) value.Value {
	inputs := value.Open(func(key string) value.Value { return value.Varying("inputs." + strings.ToLower(key)) })
	for _, trigger := range []string{"workflow_dispatch", "workflow_call"} {
		for _, input := range def.Inputs(trigger).Entries() {
			written := input.Value.Get("default")
			alwaysGiven := input.Value.Get("required").String() == "true" || input.Value.Get("type").String() == "choice"
			if expr.IsDynamic(written) || written == nil && alwaysGiven {
				continue
			}
			inputs.Fields = append(inputs.Fields, value.Field{
				Key: input.Key.Text, Value: defaultOf(input.Value).Assume(),
			})
		}
	}
	return inputs
}

// defaultOf returns an input's literal default, or else the zero of its type.
func defaultOf(input *source.Node) value.Value {
	written, kind := input.Get("default"), input.Get("type").String()
	switch {
	case written.IsScalar():
		return typed(value.OfNode(written), kind)
	case kind == "boolean":
		return value.OfBool(false)
	case kind == "number":
		return value.OfNumber(0)
	}
	return value.OfText(value.Absent())
}

func typed(v value.Value, kind string) value.Value {
	switch {
	case kind == "boolean" && v.Kind == value.String && v.Text.Known():
		return value.OfBool(v.Text.String() == "true")
	case kind != "boolean" && kind != "number" && v.IsScalar():
		return value.OfText(v.Text)
	}
	return v
}
