package target

import (
	"path/filepath"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// Generated is a file that playbook writes whole, out of several settings. It is private if one of them is.
type Generated struct {
	setup   *harness.Setup
	path    string
	private bool
}

// Generate starts on a file in one of the harness's folders.
func Generate(s *harness.Setup, dir Path, name string) *Generated {
	return &Generated{setup: s, path: filepath.Join(dir.At(s.Location), name)}
}

// Admits reports whether the setting at a key of playbook.toml may go into the file, and tells the user if not.
func (g *Generated) Admits(what string, key ...string) bool {
	return g.admits(what, g.setup.Playbook.IsPrivateSetting(key...))
}

func (g *Generated) admits(what string, private bool) bool {
	if !g.setup.Admits(what, g.path, private) {
		return false
	}
	g.private = g.private || private
	return true
}

// Claim is the file with a text that holds only what was admitted.
func (g *Generated) Claim(part claim.Part, text string) claim.Claim {
	file := fsutil.NewFile([]byte(text), 0o666)
	if g.private {
		file.Mode = 0o600
	}
	return claim.ForEntry(part, g.path, file)
}
