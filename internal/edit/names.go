package edit

import "slices"

// names is a map for the members of a table. Most tables have a few, which a slice holds in a fraction of a Go map's memory.
type names[V any] struct {
	entries []entry[V]
	index   map[string]int // only past fewNames
}

type entry[V any] struct {
	name  string
	value V
}

const fewNames = 8

func (n *names[V]) find(name string) int {
	if n.index == nil {
		return slices.IndexFunc(n.entries, func(e entry[V]) bool { return e.name == name })
	}
	if at, found := n.index[name]; found {
		return at
	}
	return -1
}

func (n *names[V]) get(name string) (value V) {
	if at := n.find(name); at >= 0 {
		return n.entries[at].value
	}
	return value
}

func (n *names[V]) set(name string, value V) {
	if at := n.find(name); at >= 0 {
		n.entries[at].value = value
	} else {
		n.add(name, value)
	}
}

// add takes a name that is absent.
func (n *names[V]) add(name string, value V) {
	if len(n.entries) == cap(n.entries) {
		n.entries = slices.Grow(n.entries, len(n.entries)) // append would copy a long slice five times over
	}
	n.entries = append(n.entries, entry[V]{name, value})
	if n.index == nil && len(n.entries) > fewNames {
		n.index = map[string]int{}
	}
	for at := len(n.index); n.index != nil && at < len(n.entries); at++ {
		n.index[n.entries[at].name] = at
	}
}

// delete moves the last entry into the gap.
func (n *names[V]) delete(name string) {
	at, last := n.find(name), len(n.entries)-1
	if at < 0 {
		return
	}
	if n.index != nil {
		n.index[n.entries[last].name] = at
		delete(n.index, name)
	}
	n.entries[at] = n.entries[last]
	n.entries = n.entries[:last]
}
