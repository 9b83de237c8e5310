package scaffold

import (
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// OriginalsFile is git-ignored like an overlay, since it describes one home folder.
const OriginalsFile = "originals.local.toml"

// Originals records what a repo was made from. It only ever picks among what the adapters find.
type Originals struct {
	Profile string     `toml:"profile" comment:"Written by playbook init. With --take-over, install sets aside each of these that is unchanged."`
	Items   []Original `toml:"original"`
}

// Original is one belonging as it was when it was copied.
type Original struct {
	Harness string `toml:"harness"`
	Path    string `toml:"path"`
	What    string `toml:"what"`
	Name    string `toml:"name,omitempty"` // in the repo
	Digest  string `toml:"digest"`
}

// ReadOriginals reads a repo's record, which is empty if it has none.
func ReadOriginals(dir string) (originals Originals, err error) {
	path := filepath.Join(dir, OriginalsFile)
	text, err := content.ReadText(path)
	if err != nil || text == nil {
		return originals, err
	}
	if err := toml.Unmarshal(text, &originals); err != nil {
		return originals, fault.New("damaged: %w", err).In(path).Try("Delete it; --take-over then leaves the originals in place.")
	}
	return originals, nil
}

// Paths lists where the originals were.
func (o Originals) Paths(m machine.Machine) (paths []string) {
	for _, item := range o.Items {
		paths = append(paths, m.Abs(item.Path))
	}
	return paths
}

// Find reports whether a belonging was copied and is still the same, and gives the copy's name.
func (o Originals) Find(m machine.Machine, b harness.Belonging) (name string, same, listed bool) {
	for _, item := range o.Items {
		if item.Harness == b.Owner && item.What == b.Label && item.Path == m.Tilde(b.Path) {
			if listed = true; item.Digest == b.Digest {
				return item.Name, true, true
			}
		}
	}
	return "", false, listed
}
