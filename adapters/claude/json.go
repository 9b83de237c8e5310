package claude

import (
	"cmp"
	"encoding/json"
)

// object is a JSON object as Claude Code reads it: keys in exact case, and the last of two wins.
type object map[string]json.RawMessage

// as decodes as much of a value as is of the type.
func as[T any](value json.RawMessage) (decoded T) {
	_ = json.Unmarshal(value, &decoded)
	return decoded
}

// kind is the type of a JSON value, as a message names it.
type kind string

const (
	anObject kind = "an object"
	aList    kind = "a list"
	aString  kind = "text"
	aBool    kind = "true or false"
	aNumber  kind = "a number"
	aNull    kind = "null"
)

func kindOf(value json.RawMessage) kind {
	if len(value) == 0 {
		return aNull
	}
	kinds := map[byte]kind{'{': anObject, '[': aList, '"': aString, 't': aBool, 'f': aBool, 'n': aNull}
	return cmp.Or(kinds[value[0]], aNumber)
}
