package audit

import (
	"strconv"
	"time"

	"playbook/internal/harness"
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
