package gemini

import (
	"net/url"
	"path/filepath"
	"strings"

	"playbook/adapters/internal/hookwire"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
)

// toolPath is the file that a tool opens for a path as the model wrote it.
// Gemini CLI drops NUL bytes, drops an @ that no file's name starts with, and decodes %-escapes.
func toolPath(m machine.Machine, dir, written string) string {
	path := strings.ReplaceAll(written, "\x00", "")
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	if strings.HasPrefix(first, "@") && (first == "@" || !fsutil.Exists(filepath.Join(dir, first))) {
		path = strings.TrimLeft(path[1:], `/\`)
	}
	path = hookwire.Resolve(m, dir, path)
	if decoded, err := url.PathUnescape(path); err == nil {
		return filepath.Clean(decoded)
	}
	return path
}
