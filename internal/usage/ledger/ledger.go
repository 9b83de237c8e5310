// Package ledger keeps a repo's record of the guards' stops and warnings, and sums it up.
//
// Each line of the ledger is an event: one verdict of one guard. Events with the same rule in the same folder form a
// cluster, which recurs once it has three. A reflection is a review of the clusters. It leaves a snapshot of the
// figures, which the next one is compared with. The format is that of agent-starter, an earlier tool whose ledgers and
// notes are still read.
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
	"playbook/internal/fsutil"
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

// Entry is one line of the ledger.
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
			Time:     now.UTC().Truncate(time.Second),
			Rule:     ruleName(verdict.Guard),
			Severity: "block",
			File:     field(relative(checkout, verdict.File)),
			Detail:   field(verdict.Rule),
			Session:  field(event.SessionID),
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

// field makes a text safe to store: without credentials, and short.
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
	listTracked := []string{"ls-files", "--", ":(icase)" + folder + "/" + ledgerName}
	ignore, err := os.ReadFile(filepath.Join(dir, ignoreName))
	if err != nil {
		// If git tracks the missing file, the user has deleted it, and it is not ours to write.
		listTracked = append(listTracked, ":(icase)"+folder+"/"+ignoreName)
	}
	tracked, err := git.Run(top, listTracked...)
	if err != nil {
		return errors.New("git cannot say whether it is tracked")
	}
	if tracked != "" {
		return errors.New("git tracks " + tracked)
	}
	// An empty file is one that a parallel hook is writing.
	if len(ignore) > 0 && string(ignore) != ignoreText {
		if _, err := git.Run(top, "check-ignore", "--quiet", folder+"/"+ledgerName); err != nil {
			return errors.New(folder + "/" + ignoreName + " does not list " + ledgerName)
		}
	}
	return nil
}

// read returns no entries for a ledger that is absent or is not a plain file. It skips damaged lines, and counts them.
func read(path string) (entries []Entry, skipped int, err error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, 0, err
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, 0, err
	}
	for line := range bytes.Lines(content) {
		line = trimText(line)
		var entry Entry
		if json.Unmarshal(line, &entry) == nil && entry.Rule != "" && !entry.Time.IsZero() {
			entries = append(entries, entry)
		} else if len(line) > 0 {
			skipped++
		}
	}
	return entries, skipped, nil
}

func trimText(text []byte) []byte {
	text, _ = fsutil.CutBOM(text)
	return bytes.TrimSpace(text)
}
