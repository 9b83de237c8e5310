// Package logtail reads the end of a transcript at a cost that does not grow with the file.
package logtail

import (
	"bytes"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	firstRead = 2 << 10
	maxRead   = 512 << 10
)

// Lines yields the whole lines of a file's last 512 KB, newest first. It reads no further back than the caller looks.
func Lines(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return
		}
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		var partial []byte
		end, floor := info.Size(), max(0, info.Size()-maxRead)
		for size := int64(firstRead); end > floor; size *= 4 {
			start := max(floor, end-size)
			chunk := make([]byte, end-start, end-start+int64(len(partial)))
			if _, err := file.ReadAt(chunk, start); err != nil {
				return
			}
			lines := bytes.Split(append(chunk, partial...), []byte("\n"))
			if end = start; start > 0 {
				partial, lines = lines[0], lines[1:]
			}
			for _, line := range slices.Backward(lines) {
				if len(line) > 0 && !yield(line) {
					return
				}
			}
		}
	}
}

// Contains reports whether one of the lines that Lines yields holds one of the texts.
func Contains(path string, texts ...string) bool {
	for line := range Lines(path) {
		if slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(line, []byte(text)) }) {
			return true
		}
	}
	return false
}

// Written yields the .jsonl files of a folder that were last written between two times, last name first.
func Written(dir string, from, to time.Time) iter.Seq2[string, fs.FileInfo] {
	return func(yield func(string, fs.FileInfo) bool) {
		entries, _ := os.ReadDir(dir) // no folder, no transcripts
		for _, entry := range slices.Backward(entries) {
			if !entry.Type().IsRegular() || !strings.HasSuffix(entry.Name(), ".jsonl") {
				continue
			}
			info, err := entry.Info()
			if err != nil || info.ModTime().Before(from) || info.ModTime().After(to) {
				continue
			}
			if !yield(filepath.Join(dir, entry.Name()), info) {
				return
			}
		}
	}
}
