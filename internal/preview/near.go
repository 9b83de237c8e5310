package preview

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// reach is how much text beyond a hunk's context is still masked with it, for secrets that span lines.
const reach = 16 << 10

// nearChanges empties the lines that are too far from any change to be shown, since masking a large file whole is slow.
func nearChanges(old, now string) (oldNear, nowNear string) {
	if min(len(old), len(now)) < 4*reach {
		return old, now
	}
	var before, after strings.Builder
	end := 0
	for _, edit := range append(udiff.Lines(old, now), udiff.Edit{Start: len(old), End: len(old)}) {
		same := emptyMiddle(old[end:edit.Start])
		before.WriteString(same + old[edit.Start:edit.End])
		after.WriteString(same + edit.New)
		end = edit.End
	}
	return before.String(), after.String()
}

func emptyMiddle(text string) string {
	from, to := 0, len(text)
	for range udiff.DefaultContextLines + 1 {
		from += strings.IndexByte(text[from:], '\n') + 1
		to = max(0, strings.LastIndexByte(text[:to], '\n'))
	}
	if from, to = from+reach, to-reach; from >= to {
		return text
	}
	return text[:from] + strings.Repeat("\n", strings.Count(text[from:to], "\n")) + text[to:]
}
