// Package process runs a project's tools for a guard: within a time limit, and with bounded output.
package process

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"playbook/hooks/credential"
)

const keptBytes = 32 << 10

// Result is how a program ended.
type Result struct {
	Failed   bool
	TimedOut bool

	head, tail []byte // for short output, both are all of it
}

// Write implements io.Writer.
func (r *Result) Write(p []byte) (int, error) {
	r.head = append(r.head, p[:min(len(p), keptBytes-len(r.head))]...)
	r.tail = append(r.tail, p...)
	r.tail = r.tail[max(0, len(r.tail)-keptBytes):]
	return len(p), nil
}

// First returns the first lines of the output, fit to show to an agent.
func (r *Result) First(n int) string {
	lines := printable(r.head)
	if len(lines) > n {
		lines = append(lines[:n], "(the rest is cut)")
	}
	return strings.Join(lines, "\n")
}

// Last returns the last lines of the output, fit to show to an agent.
func (r *Result) Last(n int) string {
	lines := printable(r.tail)
	if len(lines) > n {
		lines = append([]string{"(the start is cut)"}, lines[len(lines)-n:]...)
	}
	return strings.Join(lines, "\n")
}

// printable drops colours, blank lines and credentials, and shortens long lines.
func printable(output []byte) (lines []string) {
	const maxLine = 180
	text := regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`).ReplaceAllString(string(output), "")
	for line := range strings.Lines(credential.Mask(text)) {
		if line = strings.TrimRight(line, " \t\r\n"); len(line) > maxLine {
			line = line[:maxLine] + "…"
		}
		if line != "" {
			lines = append(lines, strings.ToValidUTF8(line, ""))
		}
	}
	return lines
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
