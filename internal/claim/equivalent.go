package claim

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"playbook/internal/edit"
)

// Equivalent reports whether an object of the user's means what the claim's does, though it is spelled otherwise.
func (c *Claim) Equivalent(theirs json.RawMessage) bool {
	var omissible fields
	if json.Unmarshal(c.Omissible, &omissible) != nil {
		return false
	}
	essence := func(value json.RawMessage) []byte {
		var object fields
		if json.Unmarshal(value, &object) != nil {
			return value
		}
		maps.DeleteFunc(object, func(name string, field json.RawMessage) bool {
			meaning := string(edit.Canonical(field))
			if usual, listed := omissible[name]; listed && meaning == string(edit.Canonical(usual)) {
				return true
			}
			return slices.Contains([]string{"[]", "{}", "null"}, meaning)
		})
		return edit.Canonical(edit.Encode(object))
	}
	return bytes.Equal(essence(c.Value), essence(theirs))
}
