package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"playbook/internal/fault"
)

const (
	slowFetch = 500 * time.Millisecond
	// How long a remote may say nothing. At a terminal, a person may be unlocking a key.
	patienceUnattended = 10 * time.Second
	patienceAttended   = 30 * time.Second
)

// fetch mirrors the remote's branches, tags and HEAD into the cache, or asks for just one commit.
func (s Store) fetch(spec Spec, commit string) error {
	dir := s.cacheDir(spec)
	first := !exists(dir)
	if first {
		if err := createCache(dir); err != nil {
			return err
		}
	}
	packs, err := sweepCache(dir)
	if err != nil {
		return err
	}
	job := fetchJob{spec: spec, dir: dir, commit: commit, terminal: s.Progress, patience: patienceUnattended}
	if s.Progress != nil {
		job.patience = patienceAttended
	}
	if program, ok := s.findGit(); ok {
		git := systemGit{program, s.environment(), job}
		git.repack(packs)
		if err = git.fetch(); err != nil && !errors.Is(err, errInterrupted) && dropDanglingRefs(dir) {
			err = git.fetch()
		}
	} else {
		err = job.fetchInProcess()
	}
	if err == nil {
		return nil
	}
	if first {
		_ = dropFolder(dir) // an empty cache would pass for an empty repo when offline
	}
	return job.explain(err)
}

type fetchJob struct {
	spec     Spec
	dir      string
	commit   string
	terminal io.Writer
	patience time.Duration
}

func (j fetchJob) stalled() error { return fmt.Errorf("no answer for %s", j.patience) }

// errNeedsLogin marks a failure that the right credentials would mend.
var errNeedsLogin = errors.New("access denied")

var errInterrupted = errors.New("the fetch was interrupted")

func (j fetchJob) explain(err error) error {
	if errors.Is(err, errInterrupted) {
		return err
	}
	if errors.Is(err, errSHA256) || saysSHA256(err) {
		return fault.New("cannot fetch %s: %w", j.spec.Location, errSHA256).
			Try("Clone it with git, and name the checkout with --from. `git pull` and `playbook sync` then update it.")
	}
	hint := "Check the address and the network."
	if errors.Is(err, errNeedsLogin) {
		hint = "Check the address, and give git a credential helper or an SSH key for it."
	}
	return fault.New("cannot fetch %s: %s", j.spec.Location, j.redact(err.Error())).
		Try("%s `playbook sync --offline` works from what was fetched before.", hint)
}

// redact hides this run's secret, and any that the user's insteadOf rules put into a URL.
func (j fetchJob) redact(text string) string {
	parts := strings.Split(text, "://")
	for i := 1; i < len(parts); i++ {
		authority := parts[i][:strings.IndexAny(parts[i]+"/", "/ \n")]
		parts[i] = parts[i][strings.LastIndexByte(authority, '@')+1:]
	}
	text = strings.Join(parts, "://")
	if login := j.spec.credential; login != nil {
		const shortestToken = 16
		if login.password != "" {
			text = strings.ReplaceAll(text, login.password, "***")
		}
		if len(login.user) >= shortestToken {
			text = strings.ReplaceAll(text, login.user, "***")
		}
	}
	return text
}

func (s Store) getenv(name string) string {
	if s.Getenv == nil {
		return os.Getenv(name)
	}
	return s.Getenv(name)
}

func (s Store) findGit() (string, bool) {
	for _, dir := range filepath.SplitList(s.getenv("PATH")) {
		if program, err := exec.LookPath(filepath.Join(dir, "git")); err == nil && filepath.IsAbs(program) {
			return program, true
		}
	}
	return "", false
}

// A meter tells a person at a terminal about a fetch, once it has proved slow.
type meter struct {
	mutex    sync.Mutex
	terminal io.Writer // nil until the fetch is slow, and after it
	timer    *time.Timer
	stopped  bool
	width    int
}

func (j fetchJob) startMeter() *meter {
	m := &meter{}
	m.timer = time.AfterFunc(slowFetch, func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if j.terminal != nil && !m.stopped {
			m.terminal = j.terminal
			fmt.Fprintf(m.terminal, "Fetching %s\n", j.spec.Location)
		}
	})
	return m
}

// show replaces the status line.
func (m *meter) show(status string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.terminal != nil && m.width+len(status) > 0 {
		fmt.Fprintf(m.terminal, "\r%-*s\r", m.width, status)
		m.width = len(status)
	}
}

func (m *meter) stop() {
	m.timer.Stop()
	m.show("")
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.terminal, m.stopped = nil, true
}
