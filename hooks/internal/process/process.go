// Package process runs a project's tools for a guard: within a time limit, and with bounded output.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"playbook/internal/credential"
)

const (
	keptBytes     = 32 << 10
	capturedBytes = 32 << 20
)

// Status is how a program ended.
type Status struct {
	Failed   bool
	TimedOut bool
}

// Result is a program's status, and the end of its output.
type Result struct {
	Status
	tail []byte
}

// Write implements io.Writer.
func (r *Result) Write(p []byte) (int, error) {
	r.tail = append(r.tail, p...)
	r.tail = r.tail[max(0, len(r.tail)-keptBytes):]
	return len(p), nil
}

// Excerpt returns the first lines of a program's output, fit to show to an agent.
func Excerpt(output string, n int) string {
	lines := printable(output[:min(len(output), keptBytes)])
	if len(lines) > n {
		lines = append(lines[:n], "(the rest is cut)")
	}
	return strings.Join(lines, "\n")
}

// Last returns the last lines of the output, fit to show to an agent.
func (r *Result) Last(n int) string {
	lines := printable(string(r.tail))
	if len(lines) > n {
		lines = append([]string{"(the start is cut)"}, lines[len(lines)-n:]...)
	}
	return strings.Join(lines, "\n")
}

// printable drops colours, blank lines and credentials, and shortens long lines.
func printable(output string) (lines []string) {
	const maxLine = 180
	for line := range strings.Lines(credential.Mask(Uncoloured(output))) {
		if line = strings.TrimRight(line, " \t\r\n"); len(line) > maxLine {
			line = line[:maxLine] + "…"
		}
		if line != "" {
			lines = append(lines, strings.ToValidUTF8(line, ""))
		}
	}
	return lines
}

// Uncoloured drops a terminal's control sequences.
func Uncoloured(output string) string {
	return regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`).ReplaceAllString(output, "")
}

// Run starts a program and waits for it. At the deadline it kills the program and all that it started.
// The environment is the hook's own with the given variables added. The error is for a program that could not start.
func Run(deadline time.Time, dir string, env []string, program string, args ...string) (Result, error) {
	var result Result
	var err error
	command := Command{Deadline: deadline, Dir: dir, Env: env, Program: program}
	result.Status, err = command.run(args, nil, &result, &result)
	return result, err
}

// Command is a program, and the conditions that it runs under. They are those of Run.
type Command struct {
	Deadline time.Time
	Dir      string
	Env      []string
	Program  string
}

// Output is all that a program printed.
type Output struct {
	Status
	Stdout, Stderr string
}

// Capture is Run for a program that reads a text, or whose output is needed whole.
func (c Command) Capture(input string, args ...string) (Output, error) {
	var stdout, stderr boundedBuffer
	status, err := c.run(args, strings.NewReader(input), &stdout, &stderr)
	if stdout.overflowed || stderr.overflowed {
		err = fmt.Errorf("it printed over %d MB", capturedBytes>>20)
	}
	return Output{status, stdout.text.String(), stderr.text.String()}, err
}

type boundedBuffer struct {
	text       strings.Builder
	overflowed bool
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > capturedBytes {
		b.overflowed = true
		return 0, io.ErrShortWrite
	}
	return b.text.Write(p)
}

func (c Command) run(args []string, stdin io.Reader, stdout, stderr io.Writer) (Status, error) {
	ctx, cancel := context.WithDeadline(context.Background(), c.Deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Program, args...)
	cmd.Dir = c.Dir
	cmd.Env = append(append(cmd.Environ(), "NO_COLOR=1"), c.Env...)
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = 200 * time.Millisecond // a daemon that it left behind may hold the pipe open
	killGroupOnCancel(cmd)
	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return Status{}, nil
	case ctx.Err() != nil:
		return Status{Failed: true, TimedOut: true}, nil
	case errors.As(err, &exit):
		return Status{Failed: true}, nil
	}
	return Status{}, err
}
