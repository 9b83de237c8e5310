package receipt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Store is where a receipt is stored.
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
		if text == nil {
			continue
		}
		journal, err = decode(text, path)
		journal.Receipt = journal.withPaths(s.loadedPath)
		journal.Source.Location = s.loadedSource(journal.Source.Location)
		addImpliedItems(journal.Records)
		addImpliedNoOps(journal.Receipt)
		return journal, path == s.Journal, err
	}
	return journal, false, nil
}

func decode(text []byte, path string) (journal Journal, err error) {
	text, _ = fsutil.CutBOM(text)
	// Records are large. Not copying their lists here, in Live and in the planner saves about a twentieth of a
	// no-op sync of 500 skills, which is short of its target.
	journal.Records = slices.Grow(journal.Records, bytes.Count(text, []byte(`"kind"`)))
	err = json.Unmarshal(text, &journal)
	if journal.Version > Version {
		failure := fault.New("written by a newer playbook (format %d)", journal.Version)
		return journal, failure.In(path).Try("Upgrade playbook.")
	}
	if err == nil {
		err = journal.check()
	}
	if err == nil {
		return journal, nil
	}
	failure := fault.New("damaged: %w", err).In(path).
		Try("Restore it, or move it away: playbook then still recognises its own blocks, links and hooks.")
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		failure = failure.AtOffset(text, int(syntax.Offset))
	}
	return journal, failure
}

// check refuses what no playbook writes, so that the planner need not doubt a record.
func (r Receipt) check() error {
	if r.Version < 1 {
		return errors.New("no format version")
	}
	for _, record := range r.Records {
		validOriginal := record.Original == Original{} || isPlainName(record.Original.KeptName)
		if !record.Valid() || !validOriginal {
			return fmt.Errorf("the record of %q is malformed", record.Path)
		}
	}
	for _, aside := range r.SetAside {
		if !isPlainName(aside.KeptName) {
			return fmt.Errorf("the record of %q is malformed", aside.Path)
		}
	}
	return nil
}

// isPlainName reports whether a name stays directly inside the folder that it is joined to.
func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name == filepath.Base(name) && name != "."
}

// Encode writes a receipt or journal with one record a line, which keeps a committed one easy to merge.
func (s Store) Encode(journal Journal) []byte {
	journal.Version = Version
	journal.Receipt = journal.withPaths(s.storedPath)
	journal.Source.Location = s.storedSource(journal.Source.Location)
	records := journal.Records
	dropImpliedItems(records)
	journal.Records = nil

	var out bytes.Buffer
	_ = json.Indent(&out, edit.Encode(journal), "", "  ") // It fails only on what is not JSON.
	out.Truncate(out.Len() - len("\n}"))
	out.WriteString(",\n  \"records\": [")
	for i := range records {
		if i > 0 {
			out.WriteString(",")
		}
		out.WriteString("\n    ")
		out.Write(edit.Encode(&records[i]))
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}
