package source

import (
	"os"
	"path"
	"strings"
)

const landmarksSuffix = ".landmarks"

// Landmarks lists where a snapshot has skills, plugin folders and git attributes, from its top and with slashes.
// A snapshot never changes, so this was noted when it was made. It is empty for a snapshot with no such note.
func Landmarks(snapshot string) []string {
	noted, _ := os.ReadFile(snapshot + landmarksSuffix) // The caller looks for itself at what is not listed.
	return strings.FieldsFunc(string(noted), func(r rune) bool { return r == 0 })
}

func writeLandmarks(snapshot string, entries []entry) error {
	var paths []string
	for _, e := range entries {
		switch strings.ToLower(path.Base(e.path)) {
		case "skill.md", ".claude-plugin", ".gitattributes":
			paths = append(paths, e.path)
		}
	}
	return os.WriteFile(snapshot+landmarksSuffix, []byte(strings.Join(paths, "\x00")), 0o600)
}
