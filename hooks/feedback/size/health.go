package size

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/code"
)

const (
	maxFiles = 20_000
	statTime = time.Second // reached only on a slow disk
	readTime = 250 * time.Millisecond
)

type file struct {
	path         string
	bytes, lines int
}

// CheckStart implements hooks.Guard for health.
func CheckStart(call *hooks.Call) []hooks.Verdict {
	if call.Moment != hooks.Start {
		return nil
	}
	project, _ := code.ProjectOf(call, call.Dir)
	isTopOfDisk := project.Root == filepath.Dir(project.Root)
	if project.Root == call.Home || isTopOfDisk {
		return nil
	}
	long, complete := oversized(call, project)
	if len(long) == 0 {
		return nil
	}
	count := fmt.Sprintf("%d source files are", len(long))
	if len(long) == 1 {
		count = "1 source file is"
	}
	if !complete {
		count = "At least " + count
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s over the target of %d lines. The longest:\n", count, target(call))
	listed := min(len(long), hooks.SettingOr(call.Policy.Guards.Health.List, 5))
	for _, f := range long[:listed] {
		fmt.Fprintf(&text, "%s: %d\n", code.Name(call, f.path), f.lines)
	}
	text.WriteString("Put new code elsewhere where you can. Split one only when your task calls for it.")
	return []hooks.Verdict{{Decision: hooks.Note, Rule: "oversized-files", Message: text.String()}}
}

// oversized reads the largest files first, so that those which matter are found before the time is up.
func oversized(call *hooks.Call, project code.Project) (long []file, complete bool) {
	names, complete := project.Files(maxFiles)
	var candidates []file
	deadline := time.Now().Add(statTime)
	for _, name := range names {
		if time.Now().After(deadline) {
			complete = false
			break
		}
		if !code.IsOwn(name) || code.Matches(call.Policy.Guards.FileSize.Exclude, name) {
			continue
		}
		path := filepath.Join(project.Root, name)
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		// A file has no more lines than bytes.
		if int64(target(call)) < info.Size() && info.Size() <= code.MaxBytes {
			candidates = append(candidates, file{path: path, bytes: int(info.Size())})
		}
	}
	slices.SortStableFunc(candidates, func(a, b file) int { return cmp.Compare(b.bytes, a.bytes) })
	deadline = time.Now().Add(readTime)
	var buffer bytes.Buffer
	for _, f := range candidates {
		if time.Now().After(deadline) {
			complete = false
			break
		}
		text, err := readThrough(&buffer, f.path)
		f.lines = code.Lines(text)
		if err != nil || f.lines <= target(call) {
			continue
		}
		head := code.Plain(text[:min(len(text), 4096)])
		if !code.IsGenerated(head) {
			long = append(long, f)
		}
	}
	slices.SortStableFunc(long, func(a, b file) int { return cmp.Compare(b.lines, a.lines) })
	return long, complete
}

// readThrough reuses a buffer, and leaves line ends as they are, since they change no count.
// With code.Read, a scan of Go's own source takes over half as long again, and more files stay unread at the deadline.
func readThrough(buffer *bytes.Buffer, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	buffer.Reset()
	_, err = buffer.ReadFrom(file)
	return buffer.String(), err
}
