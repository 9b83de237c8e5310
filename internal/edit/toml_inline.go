package edit

import "slices"

// findInline follows key through nested inline tables. It returns the innermost one on the way,
// the steps that are left in it, and the item that has exactly those steps, if there is one.
func findInline(table *node, key Key) (*list, Key, *item) {
	in := table.openInline()
	for _, it := range in.items {
		if slices.Equal(key, it.key) {
			return in, key, it
		}
		if HasPrefix(key, it.key) {
			return findInline(&it.value, key[len(it.key):])
		}
	}
	return in, key, nil
}

// inlineValue returns nil for a key that is absent, or that only dotted keys imply.
func inlineValue(table *node, key Key) *node {
	if len(key) == 0 {
		return table
	}
	if _, _, it := findInline(table, key); it != nil {
		return &it.value
	}
	return nil
}

func (d *tomlDocument) setInline(table *node, key Key, inline string) {
	in, rest, it := findInline(table, key)
	if it != nil {
		it.replace(node{text: inline}, d.layout)
		return
	}
	d.removeInline(table, key)
	in.add(&item{key: slices.Clone(rest), head: dottedKey(rest) + " = ", value: node{text: inline}}, d.layout)
}

func (d *tomlDocument) removeInline(table *node, key Key) {
	in, rest, _ := findInline(table, key)
	for _, it := range slices.Clone(in.items) {
		if HasPrefix(it.key, rest) {
			in.remove(it, d.layout)
		}
	}
}
