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
		end := info.Size()
		floor := max(0, end-maxRead)
		for size := int64(firstRead); end > floor; size *= 4 {
			start := max(floor, end-size)
			chunk := make([]byte, end-start, end-start+int64(len(partial)))
			if _, err := file.ReadAt(chunk, start); err != nil {
				return
			}
			lines := bytes.Split(append(chunk, partial...), []byte("\n"))
			end = start
			if start > 0 { // The first line may go on further back.
				partial = lines[0]
				lines = lines[1:]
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
		if HoldsAny(line, texts...) {
			return true
		}
	}
	return false
}

// HoldsAny reports whether a line holds one of the texts. It spares most lines their decoding.
func HoldsAny(line []byte, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(line, []byte(text)) })
}

// Written yields the .jsonl files of a folder that were last written between two times, in no particular order.
func Written(dir string, from, to time.Time) iter.Seq2[string, fs.FileInfo] {
	return func(yield func(string, fs.FileInfo) bool) {
		folder, err := os.Open(dir + string(filepath.Separator))
		if err != nil {
			return
		}
		defer folder.Close()
		names, _ := folder.Readdirnames(0) // cheaper than ReadDir, which sorts
		root, err := os.OpenRoot(dir)      // spares each stat the walk down to the folder
		if err != nil {
			return
		}
		defer root.Close()
		for _, name := range names {
			if !strings.HasSuffix(name, ".jsonl") {
				continue
			}
			info, err := root.Lstat(name)
			if err != nil || !info.Mode().IsRegular() {
				continue
			}
			inPeriod := !info.ModTime().Before(from) && !info.ModTime().After(to)
			if inPeriod && !yield(folder.Name()+name, info) {
				return
			}
		}
	}
}
