// Package audit sums up agents' transcripts, streaming them in bounded memory.
//
// A transcript is a harness's record of one session, in JSON lines. The harness's adapter turns each line into steps:
// prompts, replies, tool calls and their results.
package audit

import (
	"bufio"
	"cmp"
	"errors"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"playbook/internal/harness"
	"playbook/internal/machine"
)

const (
	// listLength bounds each of the report's rankings.
	listLength = 10
	// minRepeats is how often one transcript must make the same call for it to be listed.
	minRepeats = 3
)

// auditor fills a report from one transcript after another.
type auditor struct {
	Report
	tools  map[string]*Tool
	seed   maphash.Seed // of the hashes that stand in for ids and inputs
	buffer *bufio.Reader
	// counted spans transcripts, because a resumed or forked session repeats the earlier one's records.
	// For a reply it holds the output tokens counted so far.
	counted recent[int64]
}

// Run sums up what the adapters' transcripts record after since.
func Run(adapters []harness.Adapter, m machine.Machine, since time.Time) Report {
	a := &auditor{
		Report: Report{
			Since:     since,
			Harnesses: []*Harness{},
			Tools:     []*Tool{},
			Repeated:  []*Call{},
			Failing:   []*Call{},
			Largest:   []*Session{},
		},
		tools:   map[string]*Tool{},
		seed:    maphash.MakeSeed(),
		buffer:  bufio.NewReaderSize(nil, 256<<10),
		counted: recent[int64]{limit: 100_000},
	}
	for _, adapter := range adapters {
		if adapter.Transcripts == nil {
			continue
		}
		share := &Harness{Name: adapter.Name}
		for _, dir := range adapter.Transcripts.Dirs(m) {
			a.readFolder(dir, share, adapter.Transcripts)
		}
		a.Harnesses = append(a.Harnesses, share)
		a.add(share.Totals)
	}
	slices.SortFunc(a.Tools, func(x, y *Tool) int { return cmp.Or(y.Calls-x.Calls, cmp.Compare(x.Name, y.Name)) })
	for _, call := range slices.Concat(a.Repeated, a.Failing) {
		call.Label = displayLabel(call.Label)
	}
	return a.Report
}

// readFolder counts the transcripts under dir, and notes those that it cannot read.
func (a *auditor) readFolder(dir string, share *Harness, format *harness.Transcripts) {
	// The separator makes the walk enter a folder that is a link.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".jsonl" {
			err = a.readFile(path, share, format)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && len(a.Unreadable) < listLength {
			a.Unreadable = append(a.Unreadable, err.Error())
		}
		return nil
	})
}

// readFile counts a transcript, if it was written to within the period.
func (a *auditor) readFile(path string, share *Harness, format *harness.Transcripts) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.ModTime().Before(a.Since) {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	t := &tally{
		auditor: a,
		session: &Session{Harness: share.Name, Transcript: path},
		calls:   recent[*Call]{limit: 2000},
		open:    recent[openCall]{limit: 500},
	}
	reader := format.NewReader()
	a.buffer.Reset(file)
	dropped, err := eachLine(a.buffer, func(line []byte) {
		if reader.ReadLine(line, t.count) != nil {
			a.SkippedLines++
		}
	})
	a.SkippedLines += dropped
	if !t.session.Start.IsZero() {
		share.add(t.session.Totals)
		a.Largest = rank(a.Largest, t.session, func(s *Session) int64 { return s.Tokens.Total() })
	}
	return err
}

// rank keeps the entries with the highest scores, highest first. It is called again whenever an entry's score rises.
func rank[T any](list []*T, entry *T, score func(*T) int64) []*T {
	if !slices.Contains(list, entry) {
		list = append(list, entry)
	}
	slices.SortStableFunc(list, func(x, y *T) int { return cmp.Compare(score(y), score(x)) })
	return list[:min(len(list), listLength)]
}

// rankCall lists a call once, for the transcript in which it scores highest, so that one habit cannot fill the list.
func rankCall(list []*Call, call *Call, score func(*Call) int64) []*Call {
	if i := slices.IndexFunc(list, func(other *Call) bool { return other.key == call.key }); i >= 0 {
		if score(list[i]) > score(call) {
			return list
		}
		list[i] = call
	}
	return rank(list, call, score)
}
