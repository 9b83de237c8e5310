package receipt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"playbook/internal/claim"
)

// Between covers every state that a run from old to next can stop in.
func Between(old, next Receipt) Receipt {
	both := next.With(old)
	if !old.Installed() {
		return both
	}
	if !next.Installed() {
		both.Choices = old.Choices
	}
	both.Folders = map[string]Folder{}
	maps.Copy(both.Folders, old.Folders)
	maps.Copy(both.Folders, next.Folders)
	return both
}

// With adds what another receipt knows, for a disk that may be as either of them describes it.
func (r Receipt) With(other Receipt) Receipt {
	same := func(path string) string { return path }
	r.Records = mergeRecords(r.Records, other.Records)
	r.Created = union(r.Created, other.Created, same, nil)
	r.Removed = union(r.Removed, other.Removed, same, nil)
	r.Containers = union(r.Containers, other.Containers, containerName, mergeContainers)
	r.Files = union(r.Files, other.Files, func(f SharedFile) string { return f.Path }, mergeFiles)
	if r.Installed() {
		other.Evicted = markGivenBack(other.Evicted, r.Evicted)
	}
	r.Evicted = union(r.Evicted, other.Evicted, func(e Evicted) string { return e.Original }, mergeEvicted)
	return r
}

// mergeRecords may leave a slot with two records. The planner merges those, the first of them leading.
func mergeRecords(leading, others []Record) []Record {
	if len(others) == 0 {
		return leading
	}
	bySlot := make(map[string]*Record, len(leading))
	for i := range leading {
		bySlot[leading[i].Path+leading[i].Address()] = &leading[i]
	}
	all := slices.Clone(leading)
	for _, record := range others {
		known := bySlot[record.Path+record.Address()]
		if known == nil || !known.covers(record) {
			all = append(all, record)
		}
	}
	return all
}

// covers reports whether another record of the same slot would tell the planner nothing new.
func (r Record) covers(other Record) bool {
	switch {
	case r.Retired && !other.Retired, r.Displaced != other.Displaced:
		return false
	case r.Ours || r.Kind == claim.Entry:
		// The planner must see that an update is due, even if the user's edit hides the old version.
		return r.Fingerprint == other.Fingerprint
	}
	return r.Knows(other.Fingerprint)
}

func containerName(c Container) string {
	return fmt.Sprintf("%s %t %t %q", c.Path, c.Holes > 0, c.Retired, c.Key)
}

func mergeContainers(container, other Container) Container {
	container.Holes = max(container.Holes, other.Holes)
	return container
}

func mergeFiles(file, other SharedFile) SharedFile {
	file.Mode = cmp.Or(file.Mode, other.Mode)
	file.Inherited = file.Inherited || other.Inherited
	return file
}

// markGivenBack marks the originals that the later list no longer has, so that the next run gives them back too.
func markGivenBack(earlier, later []Evicted) []Evicted {
	earlier = slices.Clone(earlier)
	for i := range earlier {
		evicted := &earlier[i]
		var staying []Piece
		if at := slices.IndexFunc(later, func(e Evicted) bool { return e.Original == evicted.Original }); at >= 0 {
			staying = later[at].Pieces
		} else {
			evicted.ReplacedBy.Lost = evicted.ReplacedBy.Part != ""
		}
		evicted.Pieces = slices.Clone(evicted.Pieces)
		for j, piece := range evicted.Pieces {
			stays := slices.ContainsFunc(staying, func(other Piece) bool { return other.ReplacedBy == piece.ReplacedBy })
			evicted.Pieces[j].ReplacedBy.Lost = !stays && piece.ReplacedBy.Part != ""
		}
	}
	return earlier
}

// mergeEvicted keeps the pieces that one of the two has given back, since they may not be in the file.
func mergeEvicted(evicted, other Evicted) Evicted {
	if len(other.Pieces) > len(evicted.Pieces) {
		evicted.Pieces = other.Pieces
	}
	evicted.Left = cmp.Or(evicted.Left, other.Left)
	return evicted
}

// union lists the items of both, in order. Of two with one name it keeps the first, or what merge makes of them.
func union[T any](first, second []T, name func(T) string, merge func(T, T) T) []T {
	var all []T
	places := map[string]int{}
	for _, item := range slices.Concat(first, second) {
		at, seen := places[name(item)]
		if !seen {
			places[name(item)] = len(all)
			all = append(all, item)
		} else if merge != nil {
			all[at] = merge(all[at], item)
		}
	}
	return all
}

// Split parts a receipt into what concerns the chosen paths, and the rest. The choices stay with the rest.
// Both parts list what was created, since a folder may hold paths of either.
func (r Receipt) Split(chosen func(path string) bool) (part, rest Receipt) {
	rest = r
	part.Created = r.Created
	part.Records, rest.Records = split(r.Records, func(x Record) bool { return chosen(x.Path) })
	part.Containers, rest.Containers = split(r.Containers, func(x Container) bool { return chosen(x.Path) })
	part.Files, rest.Files = split(r.Files, func(x SharedFile) bool { return chosen(x.Path) })
	part.Evicted, rest.Evicted = split(r.Evicted, func(x Evicted) bool { return chosen(x.Path) })
	return part, rest
}

func split[T any](items []T, chosen func(T) bool) (part, rest []T) {
	for _, item := range items {
		if chosen(item) {
			part = append(part, item)
		} else {
			rest = append(rest, item)
		}
	}
	return part, rest
}

// Empty reports whether the receipt leaves an uninstall nothing to take out or to put back.
func (r Receipt) Empty() bool { return len(r.Live()) == 0 && len(r.Evicted) == 0 }
