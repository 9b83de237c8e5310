package fsutil

import (
	"bytes"
	"errors"
	"io"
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
	// A copy's time is the original's stamp, which saves reading both on every run.
	return os.SameFile(a, b) || b.ModTime().Equal(ProgramStamp(original)) || sameBytes(original, copy)
}

// sameBytes compares piece by piece, since fresh memory for two whole programs costs more than reading them.
func sameBytes(a, b string) bool {
	first, errA := os.Open(a)
	if errA != nil {
		return false
	}
	defer first.Close()
	second, errB := os.Open(b)
	if errB != nil {
		return false
	}
	defer second.Close()
	x, y := make([]byte, 64<<10), make([]byte, 64<<10)
	for errA == nil && errB == nil {
		var n, m int
		n, errA = first.Read(x)
		if m, errB = io.ReadFull(second, y[:n]); !bytes.Equal(x[:n], y[:m]) {
			return false
		}
	}
	return errors.Is(errA, io.EOF) && errB == nil
}
