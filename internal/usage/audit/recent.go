package audit

// recent is a map that remembers at least the last limit keys that were used, and at most twice as many.
type recent[V any] struct {
	limit      int
	young, old map[uint64]V
}

func (r *recent[V]) get(key uint64) (V, bool) {
	value, ok := r.young[key]
	if !ok {
		value, ok = r.old[key]
	}
	return value, ok
}

func (r *recent[V]) put(key uint64, value V) {
	if r.young == nil || len(r.young) >= r.limit {
		r.old = r.young
		r.young = map[uint64]V{}
	}
	r.young[key] = value
}
