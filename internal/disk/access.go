package disk

import (
	"bytes"
	"os"
)

// Writable reports whether path may be changed. Root too respects a mode that says no.
func Writable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o222 != 0 && accessible(path)
}

// SameProgram reports whether copy is a hard link to original, or holds the same bytes.
func SameProgram(original, copy string) bool {
	a, errA := os.Stat(original)
	b, errB := os.Stat(copy)
	if errA != nil || errB != nil || a.Size() != b.Size() || a.Mode()&0o100 != b.Mode()&0o100 {
		return false
	}
	// A copy is given the original's time, which saves reading both on every run.
	return os.SameFile(a, b) || a.ModTime().Equal(b.ModTime()) || sameBytes(original, copy)
}

func sameBytes(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
