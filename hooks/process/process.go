// Package process runs a project's tools for a guard: within a time limit, and with bounded output.
package process

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

const keptBytes = 32 << 10

// Result is how a program ended.
type Result struct {
	Failed   bool
	TimedOut bool
	// Head and Tail are the first and last bytes of its output; for short output both are all of it.
	Head, Tail []byte
}

// Write implements io.Writer.
func (r *Result) Write(p []byte) (int, error) {
	r.Head = append(r.Head, p[:min(len(p), keptBytes-len(r.Head))]...)
	r.Tail = append(r.Tail, p...)
	r.Tail = r.Tail[max(0, len(r.Tail)-keptBytes):]
	return len(p), nil
}

// Run starts a program and waits for it. At the deadline it kills the program and all that it started.
// The environment is the hook's own with the given variables added. The error is for a program that could not start.
func Run(deadline time.Time, dir string, env []string, program string, args ...string) (Result, error) {
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	var result Result
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), "NO_COLOR=1"), env...)
	cmd.Stdout, cmd.Stderr = &result, &result
	cmd.WaitDelay = 200 * time.Millisecond // a daemon that it left behind may hold the pipe open
	killGroupOnCancel(cmd)
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
	case ctx.Err() != nil:
		result.Failed, result.TimedOut = true, true
	case errors.As(err, &exit):
		result.Failed = true
	default:
		return result, err
	}
	return result, nil
}
