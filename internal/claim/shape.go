package claim

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"playbook/internal/edit"
)

// Item is one identifiable thing in an array element.
type Item struct {
	ID string
	// View is the element as it would be if it held only this item.
	View json.RawMessage
}

type fields = map[string]json.RawMessage

// Items lists what an element holds: itself, or the items of its nested array.
func (s Shape) Items(element json.RawMessage) []Item {
	if s.Within == "" {
		return []Item{{s.identify(element), element}}
	}
	var group fields
	var nested []json.RawMessage
	if json.Unmarshal(element, &group) != nil || json.Unmarshal(group[s.Within], &nested) != nil {
		return nil
	}
	if len(nested) == 1 {
		return []Item{{s.identify(nested[0]), element}}
	}
	items := make([]Item, len(nested))
	for i, item := range nested {
		group[s.Within] = edit.Encode([]json.RawMessage{item})
		items[i] = Item{s.identify(item), edit.Encode(group)}
	}
	return items
}

func (s Shape) identify(value json.RawMessage) string {
	if s.Identity != "" {
		var object fields
		if json.Unmarshal(value, &object) != nil || object[s.Identity] == nil {
			return ""
		}
		value = object[s.Identity]
	}
	// Long arrays are of plain strings, which need no decoder.
	if len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"' && bytes.IndexByte(value, '\\') < 0 && utf8.Valid(value) {
		return string(value[1 : len(value)-1])
	}
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(edit.Canonical(value))
}

// Meaning reduces an element to the fields that are compared. An empty field means the same as none.
func (s Shape) Meaning(view json.RawMessage) json.RawMessage {
	var object fields
	if json.Unmarshal(view, &object) != nil {
		return view
	}
	maps.DeleteFunc(object, func(name string, value json.RawMessage) bool {
		return string(value) == `""` || s.Compare != nil && !slices.Contains(s.Compare, name)
	})
	return edit.Encode(object)
}

// Dotted spells a key for people.
func Dotted(key edit.Key) string { return strings.Join(key, ".") }
