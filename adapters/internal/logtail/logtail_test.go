package logtail

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLinesAreWholeNewestFirstAndBounded(t *testing.T) {
	const count, width = 100, 40_000 // a line is longer than the first read
	line := func(i int) string { return fmt.Sprintf("%0*d", width-1, i) }
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	path := filepath.Join(t.TempDir(), "log.jsonl")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	read := 0
	for got := range Lines(path) {
		if read++; string(got) != line(count-read) {
			t.Fatalf("line %d from the end is wrong", read)
		}
	}
	if read != maxRead/width {
		t.Errorf("read %d lines, want %d", read, maxRead/width)
	}
}
