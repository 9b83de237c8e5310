// Package schema describes playbook.toml as a JSON Schema, from the types that read it.
package schema

import (
	"cmp"
	"reflect"
	"strings"

	"playbook/hooks"
	"playbook/internal/content"
)

// Schema is the part of JSON Schema draft 7 that the settings need.
type Schema struct {
	Draft       string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Additional  any                `json:"additionalProperties,omitempty"` // false, or a *Schema
}

// Settings describes one layer. It requires no key, since another layer may give it.
func Settings(vocabulary content.Vocabulary) *Schema {
	top := ofTable(vocabulary.Fields())
	top.Draft = "http://json-schema.org/draft-07/schema#"
	top.Title = "playbook.toml"
	top.Description = "The settings of a rules repo, a profile or an overlay."
	for name := range vocabulary.Tables {
		top.Properties[name].Description = "Settings that only " + name + " has."
	}
	kinds := content.DisableKinds()
	last := len(kinds) - 1
	listed := strings.Join(kinds[:last], ", ") + " and " + kinds[last]
	top.Properties["disable"].Description += " The kinds are " + listed + "."
	hook := top.Properties["hooks"].Additional.(*Schema)
	server := top.Properties["mcp"].Additional.(*Schema)
	hook.Properties["event"].Enum = vocabulary.Events
	hook.Properties["harnesses"].Items.Enum = vocabulary.Harnesses
	server.Properties["harnesses"].Items.Enum = vocabulary.Harnesses
	return top
}

func ofTable(fields content.FieldsByKey) *Schema {
	table := &Schema{Type: "object", Properties: map[string]*Schema{}, Additional: false}
	for name, field := range fields {
		property := ofType(field.Type)
		property.Description = field.Tag.Get("doc")
		if choices := field.Tag.Get("enum"); choices != "" {
			cmp.Or(property.Items, property).Enum = strings.Split(choices, ",")
		}
		table.Properties[name] = property
	}
	return table
}

func ofType(t reflect.Type) *Schema {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[hooks.Duration]():
		return &Schema{Type: "string", Pattern: `^([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))+$`}
	case kind == reflect.Pointer:
		return ofType(t.Elem())
	case kind == reflect.Struct:
		return ofTable(content.Fields(t))
	case kind == reflect.Map:
		return &Schema{Type: "object", Additional: ofType(t.Elem())}
	case kind == reflect.Slice:
		return &Schema{Type: "array", Items: ofType(t.Elem())}
	case kind == reflect.Bool:
		return &Schema{Type: "boolean"}
	case kind == reflect.String:
		return &Schema{Type: "string"}
	}
	return &Schema{Type: "integer", Minimum: new(0)}
}
