package harness

import (
	"time"

	"playbook/internal/machine"
)

// Transcripts is how to read a harness's transcripts, which are lines of JSON.
type Transcripts struct {
	// Dirs lists the folders under which every .jsonl file is a transcript.
	Dirs func(machine.Machine) []string
	// NewReader starts on one transcript.
	NewReader func() TranscriptReader
}

// TranscriptReader turns the lines of one transcript, in order, into steps.
type TranscriptReader interface {
	// ReadLine emits a line's steps. The error is for a line that matters and cannot be read.
	// Long strings arrive shortened, and the line is not valid after the call.
	ReadLine(line []byte, emit func(Step)) error
}

// StepKind is what happened in a step.
type StepKind int

// The kinds of step.
const (
	Prompted StepKind = iota + 1 // a turn began
	Answered                     // the model replied
	Called
	Returned
)

// Step is one thing that a transcript records.
type Step struct {
	Kind     StepKind
	Time     time.Time
	Dir      string // the session's folder
	Subagent bool
	// ID names the reply, or the call. A reply may be recorded more than once.
	ID string

	Tokens Tokens // Answered
	Tool   string // Called
	Input  string // Called: equal for equal calls
	Label  string // Called: the part of the input that a person would know it by
	Failed bool   // Returned
	Denied bool   // Returned: a hook or the user refused the call
}

// Tokens is a model's usage. Input leaves out what the cache read or wrote.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Add adds more to t.
func (t *Tokens) Add(more Tokens) {
	t.Input += more.Input
	t.Output += more.Output
	t.CacheRead += more.CacheRead
	t.CacheWrite += more.CacheWrite
}

// Total sums every kind.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }
