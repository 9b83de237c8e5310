package preview

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// reach is how much text beyond a hunk's context is still masked with it, for secrets that span lines.
const reach = 16 << 10

// nearChanges empties the lines that are too far from any change to be shown.
// For a change to 1.5 MB of JSON, that cuts the masking from a second to a twentieth of one.
func nearChanges(old, now string) (oldNear, nowNear string) {
	if min(len(old), len(now)) < 4*reach {
		return old, now
	}
	var before, after strings.Builder
	end := 0
	for _, edit := range udiff.Lines(old, now) {
		same := emptyMiddle(old[end:edit.Start])
		before.WriteString(same + old[edit.Start:edit.End])
		after.WriteString(same + edit.New)
		end = edit.End
	}
	rest := emptyMiddle(old[end:])
	return before.String() + rest, after.String() + rest
}

// emptyMiddle keeps, at each end of an unchanged text, the lines of context and the reach beyond them.
func emptyMiddle(text string) string {
	from := 0
	to := len(text)
	for range udiff.DefaultContextLines + 1 {
		from += strings.IndexByte(text[from:], '\n') + 1
		to = max(0, strings.LastIndexByte(text[:to], '\n'))
	}
	from += reach
	to -= reach
	if from >= to {
		return text
	}
	return text[:from] + lineBreaks(text[from:to]) + text[to:]
}
