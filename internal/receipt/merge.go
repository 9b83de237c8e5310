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

// With adds what an earlier receipt knows, for a disk that may be as either of them describes it.
func (r Receipt) With(earlier Receipt) Receipt {
	itself := func(path string) string { return path }
	r.Records = mergeRecords(r.Records, earlier.Records)
	r.Created = union(r.Created, earlier.Created, itself, nil)
	r.Removed = union(r.Removed, earlier.Removed, itself, nil)
	r.Containers = union(r.Containers, earlier.Containers, containerName, mergeContainers)
	r.Files = union(r.Files, earlier.Files, func(f SharedFile) string { return f.Path }, mergeFiles)
	if r.Installed() {
		earlier.SetAside = markLost(earlier.SetAside, r.SetAside)
	}
	r.SetAside = union(r.SetAside, earlier.SetAside, func(s SetAside) string { return s.KeptName }, mergeSetAside)
	return r
}

// mergeRecords may leave a slot with two records. The planner merges those, the first of them leading.
func mergeRecords(leading, others []Record) []Record {
	bySlot := map[string]*Record{}
	for i, record := range leading {
		bySlot[record.Path+record.Address()] = &leading[i]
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
	case r.Retired && !other.Retired, r.Original != other.Original:
		return false
	case r.Ours || r.Kind == claim.Entry:
		// The planner must see that an update is due, even if the user's edit hides the old version.
		return r.Fingerprint == other.Fingerprint
	}
	return r.Knows(other.Fingerprint)
}

func containerName(c Container) string {
	return fmt.Sprintf("%s %t %t %q", c.Path, c.IsCount(), c.Retired, c.Key)
}

func mergeContainers(container, other Container) Container {
	container.Placeholders = max(container.Placeholders, other.Placeholders)
	return container
}

func mergeFiles(file, other SharedFile) SharedFile {
	file.Mode = cmp.Or(file.Mode, other.Mode)
	file.Inherited = file.Inherited || other.Inherited
	return file
}

// markLost marks the replacements of the originals that the later list no longer has.
// The later run has put those originals back, and the next one must do so too.
func markLost(earlier, later []SetAside) []SetAside {
	earlier = slices.Clone(earlier)
	for i := range earlier {
		aside := &earlier[i]
		var staying []Piece
		at := slices.IndexFunc(later, func(other SetAside) bool { return other.KeptName == aside.KeptName })
		if at >= 0 {
			staying = later[at].Pieces
		} else {
			aside.ReplacedBy.Lost = aside.ReplacedBy.Part != ""
		}
		aside.Pieces = slices.Clone(aside.Pieces)
		for j, piece := range aside.Pieces {
			stays := slices.ContainsFunc(staying, func(other Piece) bool {
				return other.ReplacedBy == piece.ReplacedBy
			})
			aside.Pieces[j].ReplacedBy.Lost = !stays && piece.ReplacedBy.Part != ""
		}
	}
	return earlier
}

// mergeSetAside keeps the pieces that one of the two has put back, since they may not be in the file.
func mergeSetAside(aside, other SetAside) SetAside {
	if len(other.Pieces) > len(aside.Pieces) {
		aside.Pieces = other.Pieces
	}
	aside.HashAfter = cmp.Or(aside.HashAfter, other.HashAfter)
	return aside
}

// union lists the values of both, in order. Of two with one name it keeps the first, or what merge makes of them.
func union[T any](first, second []T, name func(T) string, merge func(T, T) T) []T {
	var all []T
	indexes := map[string]int{}
	for _, value := range slices.Concat(first, second) {
		at, seen := indexes[name(value)]
		if !seen {
			indexes[name(value)] = len(all)
			all = append(all, value)
		} else if merge != nil {
			all[at] = merge(all[at], value)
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
	part.SetAside, rest.SetAside = split(r.SetAside, func(x SetAside) bool { return chosen(x.Path) })
	return part, rest
}

func split[T any](values []T, chosen func(T) bool) (part, rest []T) {
	for _, value := range values {
		if chosen(value) {
			part = append(part, value)
		} else {
			rest = append(rest, value)
		}
	}
	return part, rest
}
