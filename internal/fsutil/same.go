package fsutil

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// maxCompareDepth ends a comparison that a link leads in a circle.
const maxCompareDepth = 32

// SameContent reports whether two files or folders hold the same bytes, litter apart. It follows links, and stops at
// the first difference.
func SameContent(a, b string) bool { return sameContent(a, b, 0) }

func sameContent(a, b string, depth int) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	switch {
	case errA != nil || errB != nil || depth > maxCompareDepth:
		return false
	case os.SameFile(first, second):
		return true
	case first.Mode().IsRegular() && second.Mode().IsRegular():
		return first.Size() == second.Size() && sameBytes(a, b)
	case !first.IsDir() || !second.IsDir():
		return false
	}
	names := namesIn(a)
	differs := func(name string) bool {
		return !sameContent(filepath.Join(a, name), filepath.Join(b, name), depth+1)
	}
	return names != nil && slices.Equal(names, namesIn(b)) && !slices.ContainsFunc(names, differs)
}

// namesIn returns nil for a folder that cannot be read.
func namesIn(dir string) []string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil
	}
	names := []string{}
	for _, entry := range entries {
		if !IsLitter(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// SameProgram reports whether copy is a hard link to original, or holds the same bytes.
func SameProgram(original, copy string) bool {
	a, errA := os.Stat(original)
	b, errB := os.Stat(copy)
	if errA != nil || errB != nil {
		return false
	}
	const executable = 0o100
	if a.Size() != b.Size() || a.Mode()&executable != b.Mode()&executable {
		return false
	}
	// A copy's time is the original's stamp, which saves reading both on every run.
	return os.SameFile(a, b) || b.ModTime().Equal(ProgramStamp(original)) || sameBytes(original, copy)
}

// sameBytes compares two files of one size piece by piece, since a user's file may be too large to hold.
// Reading both whole takes a no-op sync 3 times as long, where it has to compare the installed program.
func sameBytes(a, b string) bool {
	first, err := os.Open(a)
	if err != nil {
		return false
	}
	defer first.Close()
	second, err := os.Open(b)
	if err != nil {
		return false
	}
	defer second.Close()
	const pieceSize = 64 << 10
	ours := make([]byte, pieceSize)
	theirs := make([]byte, pieceSize)
	for {
		n, err := first.Read(ours)
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		_, err = io.ReadFull(second, theirs[:n])
		if err != nil || !bytes.Equal(ours[:n], theirs[:n]) {
			return false
		}
	}
}
