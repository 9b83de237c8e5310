package lint

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"playbook/hooks/internal/process"
)

var errTimeout = errors.New("the time limit has passed")

// A runner runs one tool for one file.
type runner struct {
	tool
	command process.Command
	file    *file
}

func (r *runner) run(input string, args ...string) (process.Result, error) {
	output, err := r.command.Capture(input, args...)
	if output.TimedOut {
		return output, errTimeout
	}
	return output, err
}

// filter pipes a text through the tool. If the tool refuses it, as for a syntax error, the result is empty.
func (r *runner) filter(text string, args ...string) (string, error) {
	output, err := r.run(text, args...)
	if err != nil || output.Failed {
		return "", err
	}
	return output.Stdout, nil
}

// propose returns the file's text as a formatter or fixer would have it, but only if that had nothing to change before
// the edit. Otherwise it returns the text as it is.
func (r *runner) propose(change func(*runner, string) (string, error)) (string, error) {
	f := r.file
	if !f.mayRewrite {
		return f.text, nil
	}
	proposal, err := change(r, f.text)
	if err != nil || proposal == f.text || proposal == "" {
		return f.text, err
	}
	if f.original == "" {
		return proposal, nil
	}
	earlier, err := change(r, f.original)
	if err != nil || earlier != f.original {
		return f.text, err
	}
	return proposal, nil
}

// onDisk gives a path that holds the text, for a tool that reads only files. For any text but the file's own it makes
// a copy in the same folder and with the same ending, where the same configuration and imports apply.
func (r *runner) onDisk(text string) (path string, remove func(), err error) {
	if text == r.file.text {
		return r.file.Path, func() {}, nil
	}
	dir, name := filepath.Split(r.file.Path)
	path = filepath.Join(dir, fmt.Sprintf("playbook_%d_%s", os.Getpid(), name))
	copied, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", nil, err
	}
	remove = func() { _ = os.Remove(path) } // the tool may have removed it
	_, err = copied.WriteString(text)
	if err := errors.Join(err, copied.Close()); err != nil {
		remove()
		return "", nil, err
	}
	return path, remove, nil
}

// failure is the error of a tool that gave no report, most often because of its configuration.
func failure(output process.Result) error {
	return errors.New(cmp.Or(strings.TrimSpace(output.Stderr+output.Stdout), "it printed nothing"))
}
