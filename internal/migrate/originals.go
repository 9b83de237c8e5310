package migrate

import (
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// originalsFile holds a repo's originalsList. It is git-ignored like an overlay, since it describes one home folder.
const originalsFile = "originals.local.toml"

// originalsList records what init made a repo from. It only ever picks among what the adapters find, so it cannot
// make a take-over touch anything else.
type originalsList struct {
	Profile string           `toml:"profile" comment:"Written by playbook init. With --take-over, install sets aside each of these that is unchanged."`
	Items   []listedOriginal `toml:"original"`
}

// listedOriginal is one user item as it was when it was copied.
type listedOriginal struct {
	Harness string `toml:"harness"`
	Path    string `toml:"path"`
	What    string `toml:"what"`           // its label, which is stored here as a key
	Name    string `toml:"name,omitempty"` // in the repo
	Digest  string `toml:"digest"`
}

// readOriginals reads a repo's list, which is empty if it has none.
func readOriginals(repoDir string) (list originalsList, err error) {
	path := filepath.Join(repoDir, originalsFile)
	text, err := content.ReadText(path)
	if err != nil {
		return list, err
	}
	if err := toml.Unmarshal(text, &list); err != nil {
		return list, fault.New("damaged: %w", err).In(path).
			Try("Delete it; --take-over then leaves the originals in place.")
	}
	return list, nil
}

func (l *originalsList) add(m machine.Machine, b harness.UserItem) {
	item := listedOriginal{Harness: b.Owner, Path: m.Tilde(b.Path), What: b.Label, Name: b.Name, Digest: b.Digest}
	l.Items = append(l.Items, item)
}

// paths lists where the originals were.
func (l *originalsList) paths(m machine.Machine) (paths []string) {
	for _, item := range l.Items {
		paths = append(paths, m.Abs(item.Path))
	}
	return paths
}

// find reports whether a user item was copied, and whether it is unchanged. If so, name is the copy's.
func (l *originalsList) find(m machine.Machine, b harness.UserItem) (name string, unchanged, listed bool) {
	for _, item := range l.Items {
		if item.Harness == b.Owner && item.What == b.Label && item.Path == m.Tilde(b.Path) {
			if item.Digest == b.Digest {
				return item.Name, true, true
			}
			listed = true
		}
	}
	return "", false, listed
}
