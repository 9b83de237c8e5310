// Package ledger keeps a repo's record of the guards' stops and warnings, and sums it up.
package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"playbook/hooks"
	"playbook/internal/credential"
	"playbook/internal/git"
)

const (
	folder     = ".harness"
	ledgerName = "ledger.jsonl"
	ignoreName = ".gitignore"
	ignoreText = ignoreName + "\n" + ledgerName + "\n"

	maxBytes      = 2 << 20 // past this, the older half goes
	maxFieldBytes = 300
)

// Entry is one line of the ledger, in agent-starter's format.
type Entry struct {
	Time     time.Time `json:"ts"`
	Rule     string    `json:"rule"`
	Severity string    `json:"severity"`
	File     string    `json:"file"`
	Detail   string    `json:"detail"`
	Session  string    `json:"session"`
}

// Path is the ledger of a checkout. Worktrees share their main checkout's.
func Path(checkout git.Repo) string { return filepath.Join(checkout.Main(), folder, ledgerName) }

// Record appends an event's verdicts to the ledger of its repo. Where no ledger belongs, it does nothing.
func Record(event hooks.Event, verdicts []hooks.Verdict, now time.Time) error {
	checkout, ok := git.Find(event.Dir)
	// Context at the start is about no act of the agent's, and would recur in every session.
	if !ok || event.Moment == hooks.Start || Obstacle(checkout) != nil {
		return nil
	}
	var lines bytes.Buffer
	for _, verdict := range verdicts {
		entry := Entry{
			Time: now.UTC().Truncate(time.Second), Rule: ruleName(verdict.Guard), Severity: "block",
			File: field(relative(checkout, verdict.File)), Detail: field(verdict.Rule), Session: field(event.SessionID),
		}
		if verdict.Decision == hooks.Note {
			entry.Severity = "warn"
		}
		if err := json.NewEncoder(&lines).Encode(entry); err != nil {
			return err
		}
	}
	err := write(checkout.Main(), lines.Bytes())
	if errors.Is(err, fs.ErrPermission) {
		return nil // somebody else's checkout
	}
	return err
}

// ruleName is agent-starter's name for a guard, so that old and new lines add up.
func ruleName(guard string) string {
	switch guard {
	case "git", "destructive":
		return "dangerous-command"
	case "silent-errors":
		return "silent-error"
	}
	return guard
}

// relative spells a path from the top of the checkout. A path outside it is left out.
func relative(checkout git.Repo, path string) string {
	if !filepath.IsAbs(path) {
		return filepath.ToSlash(path)
	}
	for _, root := range []string{checkout.Root, checkout.Main()} {
		if rest, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rest) {
			return filepath.ToSlash(rest)
		}
	}
	return ""
}

func field(text string) string {
	text = credential.Mask(text)
	return text[:min(len(text), maxFieldBytes)]
}

// Obstacle says why nothing is written to a checkout's ledger, or returns nil.
func Obstacle(checkout git.Repo) error {
	top := checkout.Main()
	dir := filepath.Join(top, folder)
	info, err := os.Lstat(dir)
	if err == nil && !info.IsDir() {
		return errors.New(folder + " is a link or a file, not a folder")
	}
	for _, name := range []string{ledgerName, ignoreName} {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && !info.Mode().IsRegular() {
			return errors.New(folder + "/" + name + " is not a plain file")
		}
	}
	if _, nested := git.At(dir); nested {
		return errors.New(folder + " is a repository of its own")
	}
	tracked := []string{"ls-files", "--", ":(icase)" + folder + "/" + ledgerName}
	ignore, err := os.ReadFile(filepath.Join(dir, ignoreName))
	if err != nil {
		tracked = append(tracked, ":(icase)"+folder+"/"+ignoreName) // deleted from the working tree, so not ours to write
	}
	if names, err := git.Run(top, tracked...); err != nil {
		return errors.New("git cannot say whether it is tracked")
	} else if names != "" {
		return errors.New("git tracks " + names)
	}
	// An empty file is one that a parallel hook is writing.
	if len(ignore) > 0 && string(ignore) != ignoreText {
		if _, err := git.Run(top, "check-ignore", "--quiet", folder+"/"+ledgerName); err != nil {
			return errors.New(folder + "/" + ignoreName + " does not list " + ledgerName)
		}
	}
	return nil
}
