package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/simulate/expr"
)

const schema = `{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "matrixvet's config file, .github/matrixvet.yaml",
  "type": "object",
  "required": ["version"],
  "additionalProperties": false,
  "properties": {
    "version": {"description": "The format's version.", "const": 1},
    "fail-on": {"description": "The lowest level of finding that fails a run, unless a flag or an Action input says otherwise.", "enum": ["error", "warning", "never"]},
    "remote": {"description": "Whether other repositories' actions and workflows are fetched and followed.", "type": "boolean", "default": true},
    "rules": {"$ref": "#/definitions/rules"},
    "overrides": {
      "description": "Levels of rules for some files only. The last entry that fits a file wins.",
      "type": ["array", "null"],
      "items": {
        "type": "object",
        "required": ["paths", "rules"],
        "additionalProperties": false,
        "properties": {
          "paths": {"allOf": [{"$ref": "#/definitions/patterns"}, {"type": "array", "minItems": 1}]},
          "rules": {"allOf": [{"$ref": "#/definitions/rules"}, {"type": "object", "minProperties": 1}]}
        }
      }
    },
    "ignore": {
      "type": ["object", "null"],
      "additionalProperties": false,
      "properties": {
        "paths": {"description": "Patterns of files, from the repository's root.", "$ref": "#/definitions/patterns"},
        "images": {"description": "Patterns of image names, with or without a tag.", "$ref": "#/definitions/patterns"}
      }
    }
  },
  "definitions": {
    "rules": {
      "description": "The level of each rule's findings.",
      "type": ["object", "null"],
      "additionalProperties": false,
      "properties": {
%s
      }
    },
    "severity": {"enum": ["off", "notice", "warning", "error"]},
    "patterns": {"type": ["array", "null"], "items": {"type": "string"}}
  }
}
`

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	var rules []string
	for _, r := range rule.All {
		rules = append(rules, fmt.Sprintf(`        %q: {"description": %s, "$ref": "#/definitions/severity"}`, r.ID, must(json.Marshal(r.Summary))))
	}
	generated(t, "docs/matrixvet.schema.json", fmt.Sprintf(schema, strings.Join(rules, ",\n")))
	compiled := jsonschema.NewCompiler().MustCompile("docs/matrixvet.schema.json")
	for config, valid := range map[string]bool{
		blocks("docs/configuration.md", "yaml")[1]: true, "version: 1\nrules:": true,
		"version: 1\nfail-on: warning\nremote: false\noverrides: [{paths: [a], rules: {syntax: off}}]": true,
		"version: 1\nfail-on: notice": false, "version: 1\nremote: never": false, "version: 1\noverrides: [{paths: [a]}]": false,
		"version: 1\noverrides: [{paths: [], rules: {syntax: off}}]": false,
		"rules: {}": false, "version: 2": false, "version: 1\nmirror: x": false,
		"version: 1\nrules: {x: off}": false, "version: 1\nrules: {syntax: loud}": false, "version: 1\nignore: {paths: x}": false,
	} {
		doc, _ := source.Parse(source.NewFile("config", "config", config))
		asJSON := new(expr.Engine).Node(doc.Root, nil).JSON("").String()
		schemaErr := compiled.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(asJSON))))
		code, _, stderr := matrixvet(t, "--offline", repository(t, workflowPath, "", ".github/matrixvet.yaml", config))
		if (schemaErr == nil) != valid || (code == 0) != valid {
			t.Errorf("%q: the schema says %v, and the reader %q", config, schemaErr, stderr)
		}
	}
}
