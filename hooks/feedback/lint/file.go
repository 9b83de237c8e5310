package lint

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/code"
)

// errOvertaken ends the work on a file, since every result so far is about a text that it no longer holds.
var errOvertaken = errors.New("somebody else changed the file")

// A file is an edited file, with each text that it has held.
type file struct {
	code.Change
	name          string // for the agent
	original      string // before the edit
	originalKnown bool
	mayRewrite    bool     // the lines that differ from the original are known to be the agent's
	written       string   // as the agent left it
	text          string   // as it is now
	rewriters     []string // the names of the tools that changed it
	undone        string   // a text that was taken back with no time left to learn who wrote it
}

// openFile fails for a file that is gone, too large, or as it was before the edit.
func openFile(call *hooks.Call, change code.Change) (f *file, ok bool) {
	f = &file{Change: change, name: code.Name(call, change.Path)}
	f.original, f.originalKnown = takeOriginal(call, change)
	f.written, ok = code.ReadExact(change.Path)
	f.text = f.written
	f.mayRewrite = f.originalKnown && f.editHoldsChanges()
	unchanged := f.originalKnown && f.original == f.written
	return f, ok && !unchanged
}

// editHoldsChanges reports whether every changed line comes from the edit's own text. Any other line is the work of
// the user, or of a program that the same command ran.
func (f *file) editHoldsChanges() bool {
	original := code.Plain(f.original)
	own := map[string]bool{}
	for _, hunk := range f.Edit.Hunks {
		replacement := code.Plain(hunk.New)
		lines := splitLines(replacement)
		if hunk.Old != "" {
			// A hunk may begin and end within a line.
			replaced := strings.ReplaceAll(original, code.Plain(hunk.Old), replacement)
			lines = append(lines, align(original, replaced).addedLines()...)
		}
		for _, line := range withoutEnds(lines) {
			own[line] = true
		}
	}
	changed := withoutEnds(align(f.original, f.written).addedLines())
	return !slices.ContainsFunc(changed, func(line string) bool { return !own[line] })
}

// keepsUntouched reports whether a text holds, in order and byte for byte, every line that the edit did not write.
func (f *file) keepsUntouched(text string) bool {
	if text == f.text {
		return true
	}
	edit := align(f.original, f.written)
	rest := splitLines(text)
	for _, kept := range edit.kept {
		at := slices.Index(rest, edit.after[kept.after])
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

// rewrite gives the file a tool's text. It writes in place, which keeps the file's mode, owner and other names.
func (f *file) rewrite(text, rewriter string) error {
	if text == f.text {
		return nil
	}
	if !f.isIntact() {
		return errOvertaken
	}
	if err := f.write(text); err != nil {
		return errors.Join(err, f.write(f.text))
	}
	f.text = text
	f.rewriters = append(f.rewriters, rewriter)
	return nil
}

func (f *file) write(text string) error { return os.WriteFile(f.Path, []byte(text), 0o644) }

// restore gives the file back its text and its time. A harness may refuse to edit a file whose time has changed.
func (f *file) restore(modified time.Time) error {
	if err := f.write(f.text); err != nil {
		return err
	}
	return os.Chtimes(f.Path, time.Time{}, modified)
}

func (f *file) isIntact() bool {
	text, ok := code.ReadExact(f.Path)
	return ok && text == f.text
}

// describeRewrite gives the agent what it needs for its next edit to match.
func (f *file) describeRewrite() string {
	lines := splitLines(f.text)
	head, tail := commonEnds(splitLines(f.written), lines)
	// A line on each side shows where lines were only removed.
	from := max(head-1, 0)
	to := min(len(lines)-tail+1, len(lines))
	excerpt := strings.Join(lines[from:to], "")
	const maxBytes = 2000
	if to-from > maxLines || len(excerpt) > maxBytes {
		return fmt.Sprintf("Read lines %d to %d again before you edit them.", from+1, to)
	}
	return fmt.Sprintf("Lines %d to %d now read:\n%s", from+1, to, strings.TrimSuffix(excerpt, "\n"))
}

// commonEnds counts the equal lines at the start of two texts, and then those at the end.
func commonEnds(a, b []string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
