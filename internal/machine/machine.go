// Package machine knows the user's folders, and how to spell a path for people and for shells.
package machine

import (
	"cmp"
	"path/filepath"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Machine is the environment of one run.
type Machine struct {
	Home    string // the user's home folder
	Own     Folder // playbook's own folder
	Overlay string // the folder of the user's private overlays
	Getenv  func(string) string
}

// New reads the folders from an environment.
func New(getenv func(string) string) (Machine, error) {
	m := Machine{Home: cmp.Or(getenv("HOME"), getenv("USERPROFILE")), Getenv: getenv}
	if !filepath.IsAbs(m.Home) {
		return m, fault.New("HOME is not an absolute path").Try("Set HOME to your home folder.")
	}
	m.Home = filepath.Clean(m.Home)
	m.Own = Folder(m.Dir("PLAYBOOK_HOME", m.UsualOwn()))
	m.Overlay = filepath.Join(m.Dir("XDG_CONFIG_HOME", "~/.config"), "playbook")
	return m, nil
}

// UsualOwn is playbook's own folder when PLAYBOOK_HOME is not set.
func (m Machine) UsualOwn() string {
	return filepath.Join(m.Dir("XDG_DATA_HOME", "~/.local/share"), "playbook")
}

// Dir is the folder that a variable names, or the fallback. Either may start with ~.
func (m Machine) Dir(variable, fallback string) string {
	return m.Abs(cmp.Or(strings.TrimSpace(m.Getenv(variable)), fallback))
}

// Abs expands a leading ~ and makes the path absolute.
func (m Machine) Abs(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(m.Home, path[1:])
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Tilde spells a path under the home folder with ~.
func (m Machine) Tilde(path string) string {
	if rest, ok := fsutil.Within(m.Home, path); ok {
		return strings.TrimSuffix("~/"+filepath.ToSlash(rest), "/")
	}
	return path
}

// Shell quotes a path as one shell word, with $HOME for the home folder.
func (m Machine) Shell(path string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace
	if rest, ok := fsutil.Within(m.Home, path); ok {
		return `"$HOME/` + escape(filepath.ToSlash(rest)) + `"`
	}
	return `"` + escape(filepath.ToSlash(path)) + `"`
}
