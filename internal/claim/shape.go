package claim

import (
	"encoding/json"
	"maps"
	"slices"

	"playbook/internal/edit"
)

// Shape says how the elements of an array are told apart and compared.
//
// An element may be a group, whose nested array holds its members. With Nested "steps" and Identity "run",
//
//	{"when": "save", "steps": [{"run": "lint"}, {"run": "test"}]}
//
// has the members "lint" and "test". Any other element is its own only member.
type Shape struct {
	// Identity is the field that names a member. Without one, the whole value does.
	Identity string `json:"identity,omitempty"`
	// Nested is the field that holds a group's members. The user may add members beside ours.
	Nested string `json:"within,omitempty"`
	// Compare lists the only fields that are ours. Without it, all are.
	Compare []string `json:"compare,omitempty"`
	// AlsoWrite lists further fields that an update writes, though they are not compared.
	AlsoWrite []string `json:"along,omitempty"`
	// Positional means that later groups and members must keep their index, so a removed one leaves a placeholder.
	Positional bool `json:"positional,omitempty"`
	// NoOp is the JSON of a member that does nothing. In a positional shape, it takes the place of a removed member.
	NoOp string `json:"no_op,omitempty"`
}

// Placeholder is the empty group that takes the place of a removed one, so that later groups keep their index.
func (s Shape) Placeholder() json.RawMessage { return edit.Encode(fields{s.Nested: []byte("[]")}) }

// IsPlaceholder reports whether an element does nothing but hold a position.
func (s Shape) IsPlaceholder(element json.RawMessage) bool {
	return s.Positional && string(edit.Canonical(element)) == string(s.Placeholder())
}

// Member is one identifiable thing in an array element.
type Member struct {
	ID string
	// View is the element as it would be if it held only this member.
	View json.RawMessage
}

type fields = map[string]json.RawMessage

// Members lists what an element holds: itself, or the members of its nested array.
func (s Shape) Members(element json.RawMessage) []Member {
	if s.Nested == "" {
		return []Member{{s.identify(element), element}}
	}
	group, nested := s.Split(element)
	if len(nested) == 1 {
		return []Member{{s.identify(nested[0]), element}}
	}
	var members []Member
	for _, value := range nested {
		group[s.Nested] = edit.Encode([]json.RawMessage{value})
		members = append(members, Member{s.identify(value), edit.Encode(group)})
	}
	return members
}

// Split parts a group into its own fields and its nested array. An element of another form has no nested array.
func (s Shape) Split(element json.RawMessage) (own map[string]json.RawMessage, nested []json.RawMessage) {
	if json.Unmarshal(element, &own) == nil {
		_ = json.Unmarshal(own[s.Nested], &nested)
	}
	delete(own, s.Nested)
	return own, nested
}

func (s Shape) identify(value json.RawMessage) string {
	if s.Identity != "" {
		var object fields
		if json.Unmarshal(value, &object) != nil || object[s.Identity] == nil {
			return ""
		}
		value = object[s.Identity]
	}
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(edit.Canonical(value))
}

// Meaning reduces a member's view to the fields that are compared. An empty field means the same as none.
func (s Shape) Meaning(view json.RawMessage) json.RawMessage {
	var object fields
	if json.Unmarshal(view, &object) != nil {
		return view
	}
	maps.DeleteFunc(object, func(name string, value json.RawMessage) bool {
		compared := s.Compare == nil || slices.Contains(s.Compare, name)
		return !compared || string(value) == `""`
	})
	return edit.Encode(object)
}

// Fingerprint identifies a member by the meaning of its view.
func (s Shape) Fingerprint(view json.RawMessage) string { return ValueFingerprint(s.Meaning(view)) }
