package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

const (
	// How long a remote may say nothing. At a terminal, a person may be unlocking a key.
	patienceUnattended = 10 * time.Second
	patienceAttended   = 30 * time.Second
)

// fetch mirrors the remote's branches, tags and HEAD into the cache, or asks for just one commit.
func (s Store) fetch(spec Spec, commit string) error {
	dir := s.cacheDir(spec)
	first := !fsutil.Exists(dir)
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
	getenv := s.Getenv
	if getenv == nil {
		getenv = os.Getenv
	}
	if client, found := git.FindClient(getenv); found {
		err = gitFetch{job, client}.fetch(packs)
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

// fetchJob is one fetch, whether git or go-git does it.
type fetchJob struct {
	spec     Spec
	dir      string    // the cache
	commit   string    // empty for every branch and tag
	terminal io.Writer // nil when nobody is there
	patience time.Duration
}

func (j fetchJob) stalled() error { return fmt.Errorf("no answer for %s", j.patience) }

// errNeedsLogin marks a failure that the right credentials would mend.
var errNeedsLogin = errors.New("access denied")

var errInterrupted = errors.New("the fetch was interrupted")

// explain words a failure for the user.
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
