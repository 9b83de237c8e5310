package code

import (
	"os"
	"slices"
	"strings"

	"playbook/internal/fsutil"
)

// MaxBytes is the size of the largest file that is read. Nobody writes a longer one by hand.
const MaxBytes = 4 << 20

// Read returns a regular file's text, made Plain.
func Read(name string) (text string, ok bool) {
	content, ok := readBytes(name)
	return string(fsutil.Text(content)), ok
}

// ReadExact returns a regular file's text, byte for byte.
func ReadExact(name string) (text string, ok bool) {
	content, ok := readBytes(name)
	return string(content), ok
}

func readBytes(name string) (content []byte, ok bool) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > MaxBytes {
		return nil, false
	}
	content, err = os.ReadFile(name)
	return content, err == nil
}

// Plain gives a text LF endings and no byte order mark.
func Plain(text string) string { return string(fsutil.Text([]byte(text))) }

// Lines counts lines as an editor does.
func Lines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// ContainsAny reports whether a text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
