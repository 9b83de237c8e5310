// Package code tells source files from others, and what an edit did to one.
package code

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"playbook/hooks/shell"
)

// maxBytes is the most that is read of one file. Nobody writes a longer one by hand.
const maxBytes = 4 << 20

// IsSource tells by its name whether a file holds program code.
func IsSource(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".go", ".py", ".pyw", ".pyx", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro",
		".rs", ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".hh", ".cu", ".m", ".mm", ".swift", ".zig", ".nim",
		".java", ".kt", ".kts", ".scala", ".groovy", ".clj", ".cljs", ".cs", ".fs", ".dart",
		".rb", ".php", ".pl", ".pm", ".lua", ".r", ".jl", ".ex", ".exs", ".erl", ".hs", ".ml", ".elm", ".sol",
		".sh", ".bash", ".zsh", ".ps1", ".tf", ".css", ".scss", ".sass", ".less":
		return true
	}
	return false
}

// IsForeign tells by its path within the project whether a file or folder is other people's code or a tool's output.
func IsForeign(relative string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"), func(name string) bool {
		return shell.Among(name, ".git node_modules vendor third_party site-packages .venv venv __pycache__ dist .next __generated__")
	})
}

// IsOwn tells by its path within the project whether a file is source that the project's people write.
func IsOwn(relative string) bool {
	if !IsSource(relative) || IsForeign(relative) {
		return false
	}
	name := filepath.Base(relative)
	return !slices.ContainsFunc([]string{".min.", ".pb.", "_pb2.", ".generated.", ".gen."}, func(mark string) bool {
		return strings.Contains(name, mark)
	})
}

// IsGenerated looks for the header that code generators write.
func IsGenerated(text string) bool {
	head := strings.ToLower(text[:min(len(text), 1024)])
	return strings.Contains(head, "@generated") || strings.Contains(head, "generated") && strings.Contains(head, "do not edit")
}

// Read returns a regular file's text, with plain line ends.
func Read(name string) (text string, ok bool) {
	text, ok = ReadExact(name)
	return Plain(text), ok
}

// ReadExact returns a regular file's text, byte for byte.
func ReadExact(name string) (text string, ok bool) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	return new(Reader).readExact(name, int(info.Size()))
}

// Reader reads many files through one buffer.
type Reader struct{ buffer []byte }

// Read is the package's Read for a file that is known to be regular, and of this size.
func (r *Reader) Read(name string, size int) (text string, ok bool) {
	text, ok = r.readExact(name, size)
	return Plain(text), ok
}

func (r *Reader) readExact(name string, size int) (text string, ok bool) {
	if size > maxBytes {
		return "", false
	}
	// Go would otherwise set and clear O_NONBLOCK itself, in four more system calls.
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", false
	}
	defer file.Close()
	r.buffer = slices.Grow(r.buffer[:0], size)[:size]
	_, err = io.ReadFull(file, r.buffer)
	return string(r.buffer), err == nil
}

// Plain gives a text LF endings and no byte order mark.
func Plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}

// Lines counts lines as an editor does.
func Lines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// Matches reports whether a path within the project matches one of the globs. As in .gitignore, a glob with
// no slash matches at any depth, ** spans folders, and a folder's name matches all that it holds.
func Matches(globs []string, relative string) bool {
	parts := strings.Split(filepath.ToSlash(relative), "/")
	return slices.ContainsFunc(globs, func(glob string) bool {
		if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		return glob != "**/" && matchParts(strings.Split(strings.TrimPrefix(path.Clean(glob), "/"), "/"), parts)
	})
}

func matchParts(glob, parts []string) bool {
	switch {
	case len(glob) == 0:
		return true
	case len(parts) == 0:
		return false
	case glob[0] == "**":
		return matchParts(glob[1:], parts) || matchParts(glob, parts[1:])
	}
	matched, _ := path.Match(glob[0], parts[0]) // a malformed glob matches nothing
	return matched && matchParts(glob[1:], parts[1:])
}
