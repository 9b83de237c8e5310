package run

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"playbook/internal/credential"
)

const (
	// maxLogBytes is the size past which the log starts again. The one before it is kept.
	maxLogBytes     = 64 << 10
	maxMessageBytes = 500
)

// Failure is a time that the runtime failed open: it let a call through that it could not check.
type Failure struct {
	Time    time.Time `json:"time"`
	Message string    `json:"message"`
}

// FailureLog is the path of the log, a failure to a line.
func (r *Runtime) FailureLog() string { return filepath.Join(r.StateDir, "failures.log") }

// Failures lists what was logged after since, oldest first.
func (r *Runtime) Failures(since time.Time) []Failure {
	var failures []Failure
	for _, path := range []string{r.FailureLog() + ".1", r.FailureLog()} {
		text, _ := os.ReadFile(path) // no log, no failures
		for line := range strings.Lines(string(text)) {
			stamp, message, _ := strings.Cut(strings.TrimSpace(line), " ")
			if at, err := time.Parse(time.RFC3339, stamp); err == nil && at.After(since) {
				failures = append(failures, Failure{Time: at, Message: message})
			}
		}
	}
	return failures
}

// logFailure is best effort: there is nowhere left to report its own errors.
func (r *Runtime) logFailure(failure error) {
	if failure == nil {
		return
	}
	path := r.FailureLog()
	_ = os.Mkdir(r.StateDir, 0o700)
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(path, path+".1")
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	defer log.Close()
	message := clip(strings.Join(strings.Fields(credential.Mask(failure.Error())), " "), maxMessageBytes)
	_, _ = log.WriteString(r.Now.UTC().Format(time.RFC3339) + " " + message + "\n")
}
