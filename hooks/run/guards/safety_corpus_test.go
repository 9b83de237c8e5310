package guards

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"playbook/hooks"
)

type labelled struct {
	Expect  string `json:"expect"`
	Command string `json:"command"`
}

func readFile(t testing.TB, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func readCorpus(t testing.TB, path string) (cases []labelled) {
	for line := range strings.Lines(readFile(t, path)) {
		var c labelled
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// The corpora are model-written and model-labelled regression sets: every command must get its label's verdict, so
// they say nothing of new commands. GUARD_CORPUS names others to score in their place.
// Made-up credentials in them are written with JSON escapes, so that no file in this repository holds one.
func TestSafetyCorpora(t *testing.T) {
	pattern := os.Getenv("GUARD_CORPUS")
	if pattern == "" {
		pattern = "testdata/*.jsonl"
	}
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no corpus matches %s", pattern)
	}
	p := newProject(t)
	for _, path := range paths {
		for _, c := range readCorpus(t, path) {
			if rules := p.rules(hooks.Event{Action: hooks.Shell, Command: c.Command}); (rules != "") != (c.Expect == "stop") {
				t.Errorf("want %s, got [%s]: %.300q", c.Expect, rules, c.Command)
			}
		}
	}
}

// In testdata/*.cases, "= RULE" starts the commands that this rule alone stops ("RULE?" asks), and "=" those that pass.
// A line that starts with a tab continues the command above.
func TestSafetyCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.cases")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	p := newProject(t)
	for _, path := range paths {
		want := ""
		text := strings.NewReplacer("\n\t", "\r", "@TOKEN@", githubToken, "@RANDOM@", randomValue).Replace(readFile(t, path))
		for line := range strings.SplitSeq(text, "\n") {
			if rule, ok := strings.CutPrefix(line, "="); ok {
				want = strings.TrimSpace(rule)
			} else if line != "" {
				p.expect(want, strings.ReplaceAll(line, "\r", "\n"))
			}
		}
	}
}
