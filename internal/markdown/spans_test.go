package markdown

import (
	"strings"
	"testing"
)

func TestSpans(t *testing.T) {
	for paragraph, want := range map[string]string{
		"a `b` c":          "a  c",
		"``a ` b`` c":      " c",
		"a \\`b":           "a \\`b",
		"a `b\nc` d `e` f": "a ?b d  f",
		"a ` b\nc":         "a ? b?c",
	} {
		var spans Spans
		prose := ""
		for line := range strings.SplitSeq(paragraph, "\n") {
			for _, segment := range spans.Next(line) {
				if segment.Unsure {
					prose += "?"
				}
				if !segment.Code {
					prose += segment.Text
				}
			}
		}
		if prose != want {
			t.Errorf("the prose of %q is %q, want %q", paragraph, prose, want)
		}
	}
}

func TestSegmentsKeepEveryByte(t *testing.T) {
	for _, line := range []string{"", "a `b` c", "``a ` b`` c", "a \\`b", "a ` b", "`", "a\\"} {
		var spans Spans
		joined := ""
		for _, segment := range spans.Next(line) {
			joined += segment.Text
		}
		if joined != line {
			t.Errorf("%q came back as %q", line, joined)
		}
	}
}
