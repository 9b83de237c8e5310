// Package audit sums up agents' transcripts, streaming them in bounded memory.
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
	"strconv"
	"time"

	"playbook/internal/harness"
	"playbook/internal/machine"
)

const (
	listLength = 10
	// minRepeats is how often one transcript must make the same call for it to be listed.
	minRepeats = 3
)

// Report is the sum of the transcripts.
type Report struct {
	Since time.Time `json:"since,omitzero"`
	Totals
	Harnesses []*Harness `json:"harnesses"`
	Tools     []*Tool    `json:"tools"`
	Repeated  []*Call    `json:"repeated_calls"`
	Failing   []*Call    `json:"failing_calls"`
	Largest   []*Session `json:"largest_sessions"`
	// SkippedLines counts the records that could not be read, such as one still being written.
	SkippedLines int      `json:"skipped_lines"`
	Unreadable   []string `json:"unreadable,omitempty"`
}

// Totals is what is counted at every level.
type Totals struct {
	Sessions  int `json:"sessions"`
	Subagents int `json:"subagents"`
	Turns     int `json:"turns"`
	// WorkingSeconds leaves out the waits for a prompt, and subagents, which work alongside their parent.
	WorkingSeconds Seconds        `json:"working_seconds"`
	Tokens         harness.Tokens `json:"tokens"`
	Outcomes
}

// Outcomes counts tool calls. A denied call is not a failed one.
type Outcomes struct {
	Calls    int `json:"calls"`
	Failures int `json:"failures"`
	Denied   int `json:"denied"`
}

// Harness is one harness's share.
type Harness struct {
	Name string `json:"name"`
	Totals
}

// Tool is the use of one tool.
type Tool struct {
	Name string `json:"name"`
	Outcomes
	Seconds Seconds `json:"seconds"`
}

// Call is one call, with the number of times that one transcript made it.
type Call struct {
	Tool  string `json:"tool"`
	Label string `json:"call"` // masked and shortened
	Outcomes
	Transcript string `json:"transcript"`

	key uint64 // equal for equal calls
}

// Session is one transcript.
type Session struct {
	Harness    string    `json:"harness"`
	Transcript string    `json:"transcript"`
	Dir        string    `json:"folder"`
	Start      time.Time `json:"start"`
	Totals
}

// Seconds is a duration that JSON shows in seconds.
type Seconds time.Duration

// MarshalJSON implements json.Marshaler.
func (s Seconds) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, time.Duration(s).Seconds(), 'f', 3, 64), nil
}

func (t *Totals) add(more Totals) {
	t.Sessions += more.Sessions
	t.Subagents += more.Subagents
	t.Turns += more.Turns
	t.WorkingSeconds += more.WorkingSeconds
	t.Tokens.Add(more.Tokens)
	t.Calls += more.Calls
	t.Failures += more.Failures
	t.Denied += more.Denied
}

type auditor struct {
	Report
	tools  map[string]*Tool
	seed   maphash.Seed
	buffer *bufio.Reader
	// counted spans transcripts, because a resumed or forked session repeats the earlier one's records.
	// For a reply it holds the output tokens counted so far.
	counted recent[int64]
}

// Run sums up what the adapters' transcripts record after since.
func Run(adapters []harness.Adapter, m machine.Machine, since time.Time) Report {
	a := &auditor{
		Report: Report{Since: since, Harnesses: []*Harness{}, Tools: []*Tool{}, Repeated: []*Call{}, Failing: []*Call{}, Largest: []*Session{}},
		tools:  map[string]*Tool{}, seed: maphash.MakeSeed(), buffer: bufio.NewReaderSize(nil, 256<<10), counted: recent[int64]{limit: 100_000},
	}
	for _, adapter := range adapters {
		if adapter.Transcripts == nil {
			continue
		}
		share := &Harness{Name: adapter.Name}
		for _, dir := range adapter.Transcripts.Dirs(m) {
			a.walk(dir, func(path string) error { return a.read(path, share, adapter.Transcripts.NewReader()) })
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

// walk visits the transcripts that were written to within the period.
func (a *auditor) walk(dir string, visit func(path string) error) {
	// The separator makes the walk enter a folder that is a link.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".jsonl" {
			var info fs.FileInfo
			if info, err = os.Stat(path); err == nil && info.Mode().IsRegular() && !info.ModTime().Before(a.Since) {
				err = visit(path)
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && len(a.Unreadable) < listLength {
			a.Unreadable = append(a.Unreadable, err.Error())
		}
		return nil
	})
}

func (a *auditor) read(path string, share *Harness, reader harness.TranscriptReader) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	t := newTally(a, &Session{Harness: share.Name, Transcript: path})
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
