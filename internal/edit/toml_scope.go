package edit

// scope is a table that is being decoded. It applies TOML's rules on defining a key twice.
type scope struct {
	values    table
	definedBy definition
	// open holds the tables among values that a later line may add to. Of an array of tables, that is the last.
	open map[string]*scope
}

// definition is what brought a table into being.
type definition int

const (
	bySubTable definition = iota // as [a.b] does for a
	byHeader
	byArrayHeader
	byDottedKey
)

func newScope(by definition) *scope { return &scope{values: table{}, definedBy: by} }

// define opens a new table of that name. The caller puts it among the values.
func (s *scope) define(name string, by definition) *scope {
	if s.open == nil {
		s.open = map[string]*scope{}
	}
	s.open[name] = newScope(by)
	return s.open[name]
}

// child returns the open table of that name, which it defines if need be, or nil when the name holds another value.
func (s *scope) child(name string, by definition) *scope {
	if s.values[name] == nil {
		s.values[name] = s.define(name, by).values
	}
	return s.open[name]
}

// header returns the table that a header opens, or nil when its key is taken.
func (s *scope) header(key Key, repeated bool) *scope {
	for _, step := range key.parent() {
		s = s.child(step, bySubTable)
		if s == nil {
			return nil
		}
	}
	if repeated {
		return s.appendTable(key.name())
	}
	opened := s.child(key.name(), bySubTable)
	if opened == nil || opened.definedBy != bySubTable {
		return nil
	}
	opened.definedBy = byHeader
	return opened
}

// appendTable adds to an array of tables, or returns nil when the name holds another value.
func (s *scope) appendTable(name string) *scope {
	last := s.open[name]
	isArrayOfTables := last != nil && last.definedBy == byArrayHeader
	if s.values[name] != nil && !isArrayOfTables {
		return nil
	}
	earlier, _ := s.values[name].([]any)
	added := s.define(name, byArrayHeader)
	s.values[name] = append(earlier, added.values)
	return added
}

// assign reports whether key was free.
func (s *scope) assign(key Key, value any) bool {
	for _, step := range key.parent() {
		s = s.child(step, byDottedKey)
		if s == nil || s.definedBy != byDottedKey {
			return false
		}
	}
	if s.values[key.name()] != nil {
		return false
	}
	s.values[key.name()] = value
	return true
}
