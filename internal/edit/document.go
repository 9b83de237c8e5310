// Package edit changes one thing in a JSON, TOML or text file and keeps every other byte.
//
// Each insertion has a removal that is its exact inverse, with no state between the two.
// Errors are *fault.Error values with a line and column; the caller names the file.
//
// A Document is a JSON or TOML file, and a Block is a marked part of a Markdown file. A value's spelling is its text
// in the file, and its meaning is what that decodes to. A gap is the blanks and comments between two tokens.
package edit

import (
	"encoding/json"
	"slices"
)

// Format is the syntax of a document.
type Format string

// The formats differ in what the harness that reads the file accepts.
const (
	JSON      Format = "json"      // no comments, no trailing commas; a BOM is accepted
	JSONC     Format = "jsonc"     // comments too
	LooseJSON Format = "loosejson" // comments and trailing commas too
	TOML      Format = "toml"
)

// Key leads from the root to a value. In JSON, a step into an array is its decimal index.
type Key []string

// HasPrefix reports whether key is prefix, or lies below it.
func HasPrefix(key, prefix Key) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

// prefixes returns key[:from], key[:from+1] and so on, up to key[:to].
func prefixes(key Key, from, to int) []Key {
	var keys []Key
	for length := from; length <= to; length++ {
		keys = append(keys, append(Key{}, key[:length]...))
	}
	return keys
}

// parent is the key of the container. The root has none.
func (k Key) parent() Key { return k[:len(k)-1] }

// name is the last step.
func (k Key) name() string { return k[len(k)-1] }

// Document is a parsed file. Values cross this interface as JSON, whatever the format.
// A duplicate key or a value of the wrong type on the way to a key is an error.
type Document interface {
	// Get returns the meaning of the value at key, or nil when it is absent. The root of a blank file is absent.
	Get(key Key) (json.RawMessage, error)
	// Set adds or replaces a value, and returns the containers that it had to create, outermost first.
	// The root of a blank JSON file counts as one, and so does the header of a TOML table that had none.
	Set(key Key, value json.RawMessage) (created []Key, err error)
	// Delete removes a value or a table, or an array's element. An absent one is no error.
	Delete(key Key) error
	// SetAside replaces an existing value, and returns the text with which PutBack restores it exactly.
	// The lines of a TOML table stay in the file until then, as marked comments.
	SetAside(key Key, value json.RawMessage) (original string, err error)
	// PutBack undoes SetAside. If the key has gone, it is added again.
	PutBack(key Key, original string) error
	// Elements returns the meaning of each element of the array at key, or nil when it is absent.
	Elements(key Key) ([]json.RawMessage, error)
	// Append adds an element to the array at key, creating containers as Set does, the array among them.
	Append(key Key, value json.RawMessage) (created []Key, err error)
	// Prune removes the container at key if it holds no value and no comment, and reports whether it is now absent.
	Prune(key Key) (bool, error)
	// Bytes returns the file, after checking that it parses.
	Bytes() ([]byte, error)
}
