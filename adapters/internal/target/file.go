package target

import (
	"encoding/json"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

// File is a settings file that playbook shares with the user.
type File struct {
	Path   Path
	Format edit.Format
	Hint   string // what a syntax error in it means to the harness
}

// Settings is where a harness keeps its settings. Most have one File, and some merge several.
type Settings interface {
	// For picks the file that gets the value at a key.
	For(s *harness.Setup, key ...string) claim.Document
	Places(harness.Location) []claim.Place
}

// At is the file at a location.
func (f File) At(at harness.Location) claim.Document {
	return claim.Document{Path: f.Path.At(at), Format: f.Format}
}

// For implements Settings.
func (f File) For(s *harness.Setup, _ ...string) claim.Document { return f.At(s.Location) }

// Places implements Settings.
func (f File) Places(at harness.Location) []claim.Place {
	return f.Path.as(at, claim.Place{Kind: claim.Value, Format: f.Format, Hint: f.Hint})
}

// InPlugin is the file, with the path at which a plugin has its counterpart.
func (f File) InPlugin(path string) File {
	f.Path.Plugin = path
	return f
}

// Check reports the file at a location, if that has it and it cannot be parsed.
func (f File) Check(in *harness.Inspection, at harness.Location) {
	if f.Path.At(at) == "" {
		return
	}
	if _, err := f.At(at).Read(); err != nil {
		f.Report(in, at, err)
	}
}

// Report says why the harness cannot read the file, and what that means to it.
func (f File) Report(in *harness.Inspection, at harness.Location, err error) {
	failure := fault.From(err).In(f.Path.At(at))
	failure.Hint = strings.TrimSpace(failure.Hint + " " + f.Hint)
	in.Report(harness.Broken, harness.Ignored, failure)
}

// Decode fills into with as much of the value at a key as is of its type. It leaves into alone if the file cannot be
// read, which the planner and doctor report.
func Decode(file claim.Document, into any, key ...string) {
	if document, err := file.Read(); err == nil {
		value, _ := document.Get(key)
		_ = json.Unmarshal(value, into)
	}
}
