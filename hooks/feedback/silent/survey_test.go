package silent

import (
	"bufio"
	"os"
	"strconv"
	"strings"
	"testing"

	"playbook/hooks/internal/code"
)

// TestSurvey compares the scanner with real parsers on installed code. testdata/survey/run prepares its input:
// a line per file, with the path and then each "line kind" that the parser found, separated by tabs.
func TestSurvey(t *testing.T) {
	list, err := os.Open(os.Getenv("PLAYBOOK_SURVEY"))
	if err != nil {
		t.Skip("run testdata/survey/run FOLDER...")
	}
	defer list.Close()
	names := map[Kind]string{BareExcept: "bare", EmptyExcept: "empty", EmptyCatch: "empty", LoggingCatch: "log"}
	var files, lines, found, wrong, missed int
	scanner := bufio.NewScanner(list)
	scanner.Buffer(nil, 1<<20)
	for scanner.Scan() {
		fields := strings.Split(scanner.Text(), "\t")
		text, ok := code.Read(fields[0])
		if !ok {
			continue
		}
		files, lines = files+1, lines+code.Lines(text)
		expected := map[string]int{}
		for _, site := range fields[1:] {
			expected[site]++
		}
		for _, site := range Scan(fields[0], text) {
			found++
			key := strconv.Itoa(site.Line) + " " + names[site.Kind]
			if expected[key]--; expected[key] < 0 {
				wrong++
				t.Logf("false: %s:%s", fields[0], key)
			}
		}
		for key, n := range expected {
			if n > 0 {
				missed += n
				t.Logf("missed: %s:%s", fields[0], key)
			}
		}
	}
	t.Logf("%d files, %d lines, %d findings, %d false, %d missed", files, lines, found, wrong, missed)
	if found == 0 || wrong*100 >= found {
		t.Error("want findings, and under 1% of them false")
	}
}
