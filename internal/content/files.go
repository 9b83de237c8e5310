package content

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// ReadText returns a file of a rules repo as UTF-8 with LF endings, or nil when there is none.
func ReadText(path string) ([]byte, error) {
	text, err := readText(path, MaxTextSize)
	if IsPointer(text) {
		return nil, pointerFailure(path)
	}
	return text, err
}

// ReadHarnessText is ReadText for a file that a harness reads, which may be far larger.
func ReadHarnessText(path string) ([]byte, error) { return readText(path, fsutil.MaxFileSize) }

func readText(path string, limit int64) ([]byte, error) {
	raw, _, err := readRaw(path, limit)
	if raw == nil {
		return nil, err
	}
	return fsutil.Text(raw), nil
}

// readRaw returns a file's bytes, or nil when there is none, and whether path is a link to it.
func readRaw(path string, limit int64) (raw []byte, linked bool, err error) {
	info, err := os.Lstat(path)
	if linked = err == nil && info.Mode()&os.ModeSymlink != 0; linked {
		info, err = os.Stat(path)
	}
	switch {
	case fsutil.IsAbsent(err):
		return nil, linked, nil
	case err != nil:
		return nil, linked, fsutil.Failure(path, "read", err)
	case !info.Mode().IsRegular():
		return nil, linked, fault.New("is not a regular file").In(path).Try("Put a text file there.")
	case info.Size() > limit:
		return nil, linked, tooLarge(path, limit)
	}
	if raw, err = os.ReadFile(path); err != nil {
		return nil, linked, fsutil.Failure(path, "read", err)
	}
	return raw, linked, nil
}

func tooLarge(path string, limit int64) error {
	return fault.New("too large: the limit is %d MB", limit>>20).In(path).Try("Make it smaller.")
}

// checkEncoding names the first line of a file that is not UTF-8.
func checkEncoding(path string, text []byte) error {
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return nil
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return fault.New("is not UTF-8 text").In(path).At(number, 0).Try("Save it as UTF-8.")
		}
	}
	return nil
}

// list returns a folder's names in order, less hidden ones. A missing folder is an empty one.
func list(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !fsutil.IsAbsent(err) {
		return nil, fsutil.Failure(dir, "read", err)
	}
	var names []string
	for _, entry := range entries {
		if !isHidden(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// listWith returns the names that have one of the extensions.
func listWith(dir string, extensions ...string) ([]string, error) {
	names, err := list(dir)
	var matching []string
	for _, name := range names {
		if extension := strings.ToLower(filepath.Ext(name)); slices.Contains(extensions, extension) {
			if err := checkCase(dir, []string{name}, stem(name)+extension); err != nil {
				return nil, err
			}
			matching = append(matching, name)
		}
	}
	return matching, err
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
