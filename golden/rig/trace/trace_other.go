//go:build !(linux && amd64)

package trace

import (
	"errors"
	"os/exec"
)

// Run fails on this system.
func Run(*exec.Cmd, string, func(Write) Verdict) (int, error) {
	return 0, errors.New("tracing system calls needs Linux on amd64")
}
