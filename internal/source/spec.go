// Package source turns the name of a rules repo into a folder to read: a checkout in place,
// or a read-only snapshot of the starter or of a git commit.
package source

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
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

// refuseSource does not repeat the source, since a malformed URL can hold a password anywhere.
func refuseSource(why string) *fault.Error {
	return fault.New("the source %s", why).
		Try("Name a folder, an https, ssh or file URL, user@host:path, github:owner/repo, or starter.")
}

// Parse reads the value of --from.
func Parse(from string, m machine.Machine) (Spec, error) {
	from = strings.TrimSpace(from)
	switch {
	case from == string(Starter):
		return Spec{Kind: Starter}, nil
	case from == "":
		return Spec{}, refuseSource("is empty")
	case strings.HasPrefix(from, "-"):
		return Spec{}, refuseSource("starts with a dash, like an option")
	case strings.HasPrefix(from, "github:"):
		return parseGitHub(strings.TrimPrefix(from, "github:"))
	}
	path := m.Abs(from)
	switch {
	case isBare(path):
		return Spec{Kind: Git, Location: path}, nil
	case isLocal(from) || exists(path):
		return Spec{Kind: Directory, Location: path}, nil
	}
	return parseRemote(from)
}

func parseGitHub(name string) (Spec, error) {
	name = strings.TrimSuffix(strings.TrimSuffix(name, "/"), ".git")
	owner, repo, _ := strings.Cut(name, "/")
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	if strings.Trim(owner, ".") == "" || strings.Trim(repo, ".") == "" || strings.ContainsFunc(owner+repo, odd) {
		return Spec{}, refuseSource("is not of the form github:owner/repo").
			Try("Name only the owner and the repository. A branch, tag or commit goes in --ref.")
	}
	return Spec{Kind: Git, Location: "https://github.com/" + name + ".git"}, nil
}

func parseRemote(from string) (Spec, error) {
	host, rest, _ := strings.Cut(from, ":")
	switch {
	case strings.ContainsFunc(from, unicode.IsControl):
		return Spec{}, refuseSource("holds a control character")
	case strings.HasPrefix(rest, "//"):
		return parseURL(from)
	case strings.HasPrefix(rest, ":") && !strings.Contains(host, "["):
		return Spec{}, refuseSource("names a git remote helper, which could run a command")
	case host == "" || rest == "" || host[0] == '-' || rest[0] == '-' || strings.Contains(host, "@-") || hasStrayAt(rest):
		return Spec{}, refuseSource("is not of the form user@host:path")
	}
	return Spec{Kind: Git, Location: from}, nil
}

func parseURL(from string) (Spec, error) {
	address, err := url.Parse(from)
	if err != nil || address.Scheme != "file" && (address.Host == "" || hasStrayAt(address.Path)) {
		return Spec{}, refuseSource("is not a valid URL").Try("Check its spelling, and percent-encode any / ? # %% or @ in a password.")
	}
	if strings.ContainsAny(from, "?#") {
		return Spec{}, refuseSource("is a URL with a ? or #").
			Try("A branch, tag or commit goes in --ref. Percent-encode these characters in a password or a path.")
	}
	spec := Spec{Kind: Git}
	user := address.User.Username()
	switch address.Scheme {
	case "http", "https":
		// A lone user name may well be a token, so it is not kept either.
		if password, _ := address.User.Password(); user+password != "" {
			if strings.ContainsFunc(user+password, unicode.IsControl) {
				return Spec{}, refuseSource("holds a control character")
			}
			spec.credential = &credential{user, password}
		}
		address.User = nil
	case "ssh":
		if strings.HasPrefix(address.Host, "-") || strings.HasPrefix(user, "-") {
			return Spec{}, refuseSource("has a host or user that starts with a dash, like an option")
		}
		if address.User = nil; user != "" {
			address.User = url.User(user)
		}
	case "file":
		address.User = nil
	default:
		return Spec{}, refuseSource("is a URL of an unsupported kind")
	}
	spec.Location = address.String()
	return spec, nil
}

// hasStrayAt spots the end of a password that was read as part of the path.
func hasStrayAt(path string) bool {
	return strings.Count(path, "@") > strings.Count(path, "/@")
}

// isLocal follows git: a colon makes a remote only when no slash comes before it.
func isLocal(from string) bool {
	host, _, found := strings.Cut(from, ":")
	return !found || strings.ContainsAny(host, `/\`) || filepath.VolumeName(from) != ""
}

func isBare(dir string) bool {
	return exists(filepath.Join(dir, "HEAD")) && exists(filepath.Join(dir, "objects")) && exists(filepath.Join(dir, "refs"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// check vets a Spec that was read from a file and so never went through Parse.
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

func (s Spec) localPath() (string, bool) {
	if address, err := url.Parse(s.Location); err == nil && address.Scheme == "file" {
		if drive := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(drive) != "" {
			return drive, true
		}
		return address.Path, true
	}
	return s.Location, filepath.IsAbs(s.Location)
}
