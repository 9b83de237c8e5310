// Package trace kills a program, or fails one of its system calls, at a chosen write.
package trace

// Write is a system call that changes a file.
type Write struct{ Call, Path string }

// Verdict is what becomes of a write: it proceeds, the process is killed before it, or it fails with this errno.
type Verdict int

// The verdicts that are no errno.
const (
	Proceed Verdict = 0
	Kill    Verdict = -1
)
