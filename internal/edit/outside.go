package edit

import "strings"

// Span is a stretch of a text, as byte offsets.
type Span struct{ Start, End int }

// OwnLines lists the lines of a Markdown file that are in no install's block, less a byte order mark.
func OwnLines(text []byte) ([]Span, error) {
	mark, body, err := splitBOM(text)
	if err != nil {
		return nil, err
	}
	lines := splitLines(string(body), 0)
	markQuoted(lines)
	var own []Span
	inside, justEnded := false, false
	for _, line := range lines {
		found, isMarker := markerOf(line.text)
		if isMarker = isMarker && !line.quoted; isMarker {
			// It names a marker that has lost its partner.
			if _, err := (Block{found.id}).locate(text); err != nil {
				return nil, err
			}
			inside = found.begin
		} else if !inside && (!justEnded || strings.TrimSpace(line.text) != "") {
			own = append(own, Span{len(mark) + line.start, len(mark) + line.end})
		}
		justEnded = isMarker && !inside
	}
	return own, nil
}
