package edit

import (
	"maps"
	"slices"
)

// scope is a decoded table, whose values are tables, []any or scalars. It applies TOML's rules on defining a key twice
// in constant time, where go-toml's decoder takes time that grows with the number of keys.
type scope struct {
	names[any]
	definedBy definition
	private   bool // to one document, which may change it; a table as decoded is shared
}

type definition int

const (
	byBraces definition = iota // no later line may add to it
	bySubTable
	byHeader
	byArrayHeader
	byDottedKey
)

// editable returns a private table with the same members. Of nil, that is an empty one.
func (s *scope) editable() *scope {
	switch {
	case s == nil:
		return &scope{private: true}
	case s.private:
		return s
	}
	return &scope{names: names[any]{slices.Clone(s.entries), maps.Clone(s.index)}, private: true}
}

// child returns the table of that name, which it defines if need be, or nil when the name holds another value.
// Of an array of tables it returns the last.
func (s *scope) child(name string, by definition) *scope {
	value := s.get(name)
	if value == nil {
		added := &scope{definedBy: by}
		s.add(name, added)
		return added
	}
	return stillOpen(value)
}

func stillOpen(value any) *scope {
	if array, _ := value.([]any); len(array) > 0 {
		value = array[len(array)-1]
	}
	if table, ok := value.(*scope); ok && table.definedBy != byBraces {
		return table
	}
	return nil
}

// header returns the table that a header opens, or nil when its key is taken.
func (s *scope) header(key Key, repeated bool) *scope {
	for _, step := range key[:len(key)-1] {
		if s = s.child(step, bySubTable); s == nil {
			return nil
		}
	}
	name := key[len(key)-1]
	if repeated {
		value := s.get(name)
		if last := stillOpen(value); value != nil && (last == nil || last.definedBy != byArrayHeader) {
			return nil
		}
		earlier, _ := value.([]any)
		added := &scope{definedBy: byArrayHeader}
		s.set(name, append(earlier, added))
		return added
	}
	if s = s.child(name, bySubTable); s == nil || s.definedBy != bySubTable {
		return nil
	}
	s.definedBy = byHeader
	return s
}

// assign reports whether key was free.
func (s *scope) assign(key Key, value any) bool {
	for _, step := range key[:len(key)-1] {
		if s = s.child(step, byDottedKey); s == nil || s.definedBy != byDottedKey {
			return false
		}
	}
	name := key[len(key)-1]
	if s.get(name) != nil {
		return false
	}
	s.add(name, value)
	return true
}
