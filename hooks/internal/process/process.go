// Package process runs a project's tools for a guard: within a time limit, and with bounded output.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	maxShownBytes    = 32 << 10
	maxCapturedBytes = 32 << 20
)

// Command is a program, and the conditions that it runs under.
type Command struct {
	Program  string
	Dir      string
	Env      []string  // added to the hook's own environment
	Deadline time.Time // when the program and all that it started are killed
}

// Result is how a program ended, and what it printed.
type Result struct {
	Failed         bool
	TimedOut       bool
	Stdout, Stderr string
}

// Capture gives the program a text to read, and keeps all of its output.
// The error is for a program that could not start, or that printed too much.
func (c Command) Capture(input string, args ...string) (Result, error) {
	var stdout, stderr boundedBuffer
	result, err := c.run(args, strings.NewReader(input), &stdout, &stderr)
	result.Stdout = stdout.text.String()
	result.Stderr = stderr.text.String()
	if stdout.overflowed || stderr.overflowed {
		err = fmt.Errorf("it printed over %d MB", maxCapturedBytes>>20)
	}
	return result, err
}

// Tail runs a program that may print without end. It keeps the end of both streams, together in Stdout.
// The error is for a program that could not start.
func (c Command) Tail(args ...string) (Result, error) {
	var output tailBuffer
	result, err := c.run(args, nil, &output, &output)
	result.Stdout = string(output.tail)
	return result, err
}

func (c Command) run(args []string, stdin io.Reader, stdout, stderr io.Writer) (Result, error) {
	ctx, cancel := context.WithDeadline(context.Background(), c.Deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Program, args...)
	cmd.Dir = c.Dir
	cmd.Env = slices.Concat(cmd.Environ(), []string{"NO_COLOR=1"}, c.Env)
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = 200 * time.Millisecond // a daemon that it left behind may hold the pipe open
	killGroupOnCancel(cmd)
	err := cmd.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return Result{}, nil
	case ctx.Err() != nil:
		return Result{Failed: true, TimedOut: true}, nil
	case exited:
		return Result{Failed: true}, nil
	}
	return Result{}, err
}

type boundedBuffer struct {
	text       strings.Builder
	overflowed bool
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxCapturedBytes {
		b.overflowed = true
		return 0, io.ErrShortWrite
	}
	return b.text.Write(p)
}

type tailBuffer struct{ tail []byte }

func (b *tailBuffer) Write(p []byte) (int, error) {
	b.tail = append(b.tail, p...)
	b.tail = b.tail[max(0, len(b.tail)-maxShownBytes):]
	return len(p), nil
}
