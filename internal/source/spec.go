// Package source turns the name of a rules repo into a folder to read: a checkout in place,
// or a read-only snapshot of the starter or of a git commit.
//
// A Spec names a source. A Store fetches a git source into a cache, which is a bare repository, and exports one
// commit of that as a snapshot. Review compares two commits, and lists the changes that need the user's consent.
package source

import (
	"net/url"
	"path/filepath"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Kind says where the rules come from.
type Kind string

// The kinds of source.
const (
	Starter   Kind = "starter"
	Directory Kind = "directory"
	Git       Kind = "git"
)

// Spec names a source. It is safe to print and to store.
type Spec struct {
	Kind     Kind   `json:"kind"`
	Location string `json:"location,omitempty"`
	Ref      string `json:"ref,omitempty"`

	// credential was in the URL and serves this run only. Behind a pointer, fmt shows just an address.
	credential *credential
}

type credential struct{ user, password string }

// check validates a Spec that was read from a file and so never went through Parse.
func (s Spec) check() error {
	switch {
	case s.Kind != Starter && s.Kind != Directory && s.Kind != Git:
		return refuseSource("is of an unknown kind")
	case s.Kind != Git && s.Ref != "":
		return fault.New("%s is not a git URL, so it has no ref %q", s.name(), s.Ref).
			Try("Leave out --ref. To install a commit of a checkout, name it as --from file:///path/to/checkout.")
	case s.Kind != Git || filepath.IsAbs(s.Location):
		return nil
	case isLocal(s.Location):
		return refuseSource("is neither a URL nor an absolute path")
	}
	parsed, err := parseRemote(s.Location)
	if parsed.credential != nil {
		return refuseSource("was stored with a credential in its URL").Try("Name it again with --from.")
	}
	return err
}

func (s Spec) name() string {
	if s.Kind == Starter {
		return string(Starter)
	}
	return s.Location
}

// String is the source as people read it: its location, and its ref if it has one.
func (s Spec) String() string {
	if s.Ref == "" {
		return s.name()
	}
	return s.name() + " at " + s.Ref
}

// SameRepo reports whether both name one source, whatever their refs and credentials.
func (s Spec) SameRepo(other Spec) bool {
	return s.Kind == other.Kind && s.identity() == other.identity()
}

// ByRealPath names a source on this machine by its path, with links resolved, so that it can be made relative.
func (s Spec) ByRealPath() Spec {
	if path, ok := s.localPath(); ok {
		s.Location = fsutil.Real(filepath.Clean(path))
	}
	return s
}

// identity drops what only spells a location differently. On disk, rules and rules.git can be two repos.
func (s Spec) identity() string {
	if path, ok := s.localPath(); ok {
		return filepath.Clean(path)
	}
	return strings.TrimSuffix(strings.TrimRight(s.Location, "/"), ".git")
}

// localPath is the folder of a source that is on this machine.
func (s Spec) localPath() (string, bool) {
	if address, err := url.Parse(s.Location); err == nil && address.Scheme == "file" {
		if drive := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(drive) != "" {
			return drive, true
		}
		return address.Path, true
	}
	return s.Location, filepath.IsAbs(s.Location)
}
