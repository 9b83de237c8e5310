package receipt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Store is where a receipt is kept.
type Store struct {
	File    string
	Journal string
	// Base is the folder that stored paths are relative to: the home folder or the project.
	Base string
	// Committed marks a project's receipt, which names even a local source by a relative path.
	Committed bool
	// Main and Home are the project's main checkout and the home folder, by which it names a source outside Base.
	Main, Home string
}

// Journal is written before a run's first change and removed after its last.
// Its receipt covers both the old state and the new, so that the next run can plan from any point between.
type Journal struct {
	Receipt
	Staged []string `json:"staged,omitempty"` // temporary files to clear away
}

// Load reads the receipt, or the journal of an interrupted run. With neither, the receipt is empty.
func (s Store) Load() (journal Journal, interrupted bool, err error) {
	for _, path := range []string{s.Journal, s.File} {
		text, err := fsutil.ReadFile(path)
		if err != nil {
			return journal, false, err
		}
		if text != nil {
			err = decode(bytes.TrimPrefix(text, []byte("\ufeff")), path, &journal)
			journal.Receipt = journal.withPaths(s.absolute)
			addImpliedItems(journal.Records)
			journal.Source.Location = s.sourceHere(journal.Source.Location)
			return journal, path == s.Journal, err
		}
	}
	return journal, false, nil
}

func decode(text []byte, path string, into *Journal) error {
	into.Records = slices.Grow(into.Records, bytes.Count(text, []byte(`"kind"`))) // Growing as they come would cost more than the rest.
	err := json.Unmarshal(text, into)
	switch {
	case into.Version > Version:
		return fault.New("written by a newer playbook (format %d)", into.Version).In(path).Try("Upgrade playbook.")
	case err == nil && into.Version < 1:
		err = fmt.Errorf("no format version")
	case err == nil:
		err = into.check()
	}
	if err == nil {
		return nil
	}
	failure := fault.New("damaged: %w", err).In(path)
	if syntax, ok := err.(*json.SyntaxError); ok { //nolint:errorlint // Unmarshal does not wrap it
		failure = failure.AtOffset(text, int(syntax.Offset))
	}
	return failure.Try("Restore it, or move it away: playbook then still recognises its own blocks, links and hooks.")
}

// check refuses what no playbook writes, so that the planner need not doubt a record.
func (r Receipt) check() error {
	kept := func(name string) bool { return filepath.IsLocal(name) && name == filepath.Base(name) && name != "." }
	for _, record := range r.Records {
		if !record.Valid() || record.Displaced != (Displaced{}) && !kept(record.Displaced.Name) {
			return fmt.Errorf("the record of %q is malformed", record.Path)
		}
	}
	for _, evicted := range r.Evicted {
		if !kept(evicted.Original) {
			return fmt.Errorf("the record of %q is malformed", evicted.Path)
		}
	}
	return nil
}

// Encode writes a receipt or journal with one record a line, which keeps a committed one easy to merge.
func (s Store) Encode(journal Journal) []byte {
	journal.Receipt = journal.withPaths(s.relative)
	journal.Version = Version
	journal.Source.Location = s.sourceAnywhere(journal.Source.Location)
	records := journal.Records
	dropImpliedItems(records)
	journal.Records = nil

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	put := func(value any, unwanted, then string) {
		if err := encoder.Encode(value); err != nil {
			panic(err)
		}
		out.Truncate(out.Len() - len(unwanted))
		out.WriteString(then)
	}
	encoder.SetIndent("", "  ")
	put(journal, "\n}\n", ",\n  \"records\": [")
	encoder.SetIndent("", "")
	for i := range records {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		put(&records[i], "\n", "")
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

func (s Store) relative(path string) string {
	if rest, ok := fsutil.Within(s.Base, path); ok && rest != "" {
		return filepath.ToSlash(rest)
	}
	return path
}

func (s Store) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Base, path)
}

func (r Receipt) withPaths(convert func(string) string) Receipt {
	r.Records = converted(r.Records, convert, func(x *Record) *string { return &x.Path })
	r.Created = converted(r.Created, convert, func(x *string) *string { return x })
	r.Removed = converted(r.Removed, convert, func(x *string) *string { return x })
	r.Files = converted(r.Files, convert, func(x *SharedFile) *string { return &x.Path })
	r.Containers = converted(r.Containers, convert, func(x *Container) *string { return &x.Path })
	r.Evicted = converted(r.Evicted, convert, func(x *Evicted) *string { return &x.Path })
	if r.Overlays != "" {
		r.Overlays = convert(r.Overlays)
	}
	r.Folders = maps.Clone(r.Folders)
	for name, folder := range r.Folders {
		if folder.Dir != "" {
			folder.Dir = convert(folder.Dir)
			r.Folders[name] = folder
		}
	}
	return r
}

func converted[T any](items []T, convert func(string) string, path func(*T) *string) []T {
	if len(items) == 0 {
		return nil
	}
	items = slices.Clone(items)
	for i := range items {
		*path(&items[i]) = convert(*path(&items[i]))
	}
	return items
}
