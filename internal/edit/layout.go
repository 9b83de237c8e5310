package edit

import (
	"bytes"
	"encoding/json"
	"strings"

	"playbook/internal/fault"
)

// layout is how text is written at one place in a file.
type layout struct {
	format    Format
	newline   string
	step      string // one level of indentation
	space     string // after a colon, and after a comma within a line
	indent    string // of the line that the value starts on
	multiline bool
}

// splitGap divides a gap into what belongs to the text before it, and the blanks that lead to the next token.
func splitGap(gap string) (kept, lead string) {
	at := len(strings.TrimRight(gap, whitespace))
	if end := strings.IndexByte(gap[at:], '\n'); end >= 0 {
		// Every carriage return goes with the break: one that was kept would join the next break that is written.
		at = len(strings.TrimRight(gap[:at+end], "\r"))
	}
	return gap[:at], gap[at:]
}

// after returns the layout of an item that follows gap.
func (l layout) after(gap string) layout {
	_, lead := splitGap(gap)
	l.multiline = hasBreak(lead)
	if l.multiline {
		l.indent = lastLine(lead)
	}
	return l
}

// render spells a JSON value for this place.
func (l layout) render(value json.RawMessage) (node, error) {
	compact, err := compactJSON(value)
	if err != nil || !l.multiline && l.space == "" {
		return node{text: string(compact)}, err
	}
	// No line break can be inside a string, so each that Indent writes may be respelled.
	var out bytes.Buffer
	if l.multiline {
		err = json.Indent(&out, compact, l.indent, l.step)
		return node{text: strings.ReplaceAll(out.String(), "\n", l.newline)}, err
	}
	err = json.Indent(&out, compact, "", "")
	return node{text: strings.NewReplacer(",\n", ","+l.space, "\n", "").Replace(out.String())}, err
}

// compactJSON checks a value that is to be written, and takes out its blanks.
func compactJSON(value json.RawMessage) ([]byte, error) {
	if err := JSON.screen(string(value)); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := json.Compact(&out, value); err != nil {
		return nil, fault.New("the value to write is not JSON: %w", err)
	}
	return out.Bytes(), nil
}
