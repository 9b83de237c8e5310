package source

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
)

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
	case isLocal(from) || fsutil.Exists(path):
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
	case !isHostAndPath(host, rest):
		return Spec{}, refuseSource("is not of the form user@host:path")
	}
	return Spec{Kind: Git, Location: from}, nil
}

func isHostAndPath(host, path string) bool {
	if host == "" || path == "" || hasStrayAt(path) {
		return false
	}
	// ssh would take a leading dash for an option.
	return host[0] != '-' && path[0] != '-' && !strings.Contains(host, "@-")
}

func parseURL(from string) (Spec, error) {
	address, err := url.Parse(from)
	if err != nil || !isWhole(address) {
		return Spec{}, refuseSource("is not a valid URL").
			Try("Check its spelling, and percent-encode any / ? # %% or @ in a password.")
	}
	if strings.ContainsAny(from, "?#") {
		return Spec{}, refuseSource("is a URL with a ? or #").
			Try("A branch, tag or commit goes in --ref. Percent-encode these characters in a password or a path.")
	}
	if !slices.Contains([]string{"http", "https", "ssh", "file"}, address.Scheme) {
		return Spec{}, refuseSource("is a URL of an unsupported kind")
	}
	spec := Spec{Kind: Git}
	user := address.User.Username()
	password, _ := address.User.Password()
	address.User = nil
	switch address.Scheme {
	case "http", "https":
		if strings.ContainsFunc(user+password, unicode.IsControl) {
			return Spec{}, refuseSource("holds a control character")
		}
		// A lone user name may well be a token, so it is not kept either.
		if user+password != "" {
			spec.credential = &credential{user, password}
		}
	case "ssh":
		if strings.HasPrefix(address.Host, "-") || strings.HasPrefix(user, "-") {
			return Spec{}, refuseSource("has a host or user that starts with a dash, like an option")
		}
		if user != "" {
			address.User = url.User(user)
		}
	}
	spec.Location = address.String()
	return spec, nil
}

// isWhole reports whether a URL was cut into its parts as its author meant.
func isWhole(address *url.URL) bool {
	return address.Scheme == "file" || address.Host != "" && !hasStrayAt(address.Path)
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
	// HEAD may be a link to a branch that has no file of its own.
	head, _ := fsutil.Stat(filepath.Join(dir, "HEAD"))
	if head.Type == fsutil.Absent {
		return false
	}
	return fsutil.Exists(filepath.Join(dir, "objects")) && fsutil.Exists(filepath.Join(dir, "refs"))
}
