package edit

// scope is a table while it is decoded. It applies TOML's rules on defining a key twice
// in constant time, where go-toml's decoder takes time that grows with the number of keys.
type scope struct {
	values    map[string]any
	open      map[string]*scope // tables that later lines may add to; of an array, its last table
	definedBy definition
}

type definition int

const (
	bySubTable definition = iota
	byHeader
	byArrayHeader
	byDottedKey
)

func newScope(by definition) *scope { return &scope{values: map[string]any{}, definedBy: by} }

// child returns the table of that name, which it defines if need be, or nil when the name holds another value.
func (s *scope) child(name string, by definition) *scope {
	if s.values[name] == nil {
		s.values[name] = s.attach(name, by).values
	}
	return s.open[name]
}

func (s *scope) attach(name string, by definition) *scope {
	if s.open == nil {
		s.open = map[string]*scope{}
	}
	s.open[name] = newScope(by)
	return s.open[name]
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
		if last := s.open[name]; s.values[name] != nil && (last == nil || last.definedBy != byArrayHeader) {
			return nil
		}
		earlier, _ := s.values[name].([]any)
		s.values[name] = append(earlier, s.attach(name, byArrayHeader).values)
		return s.open[name]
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
	if s.values[name] != nil {
		return false
	}
	s.values[name] = value
	return true
}
