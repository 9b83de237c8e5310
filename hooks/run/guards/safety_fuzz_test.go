package guards

import (
	"path/filepath"
	"strings"
	"testing"

	"playbook/hooks"
	"playbook/internal/credential"
)

// FuzzCommand judges, and never runs, any command line: no guard may panic or hang, or quote a secret.
func FuzzCommand(f *testing.F) {
	const seedEvery = 7 // the other tests judge them all
	paths, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range paths {
		for i, c := range readCorpus(f, path) {
			if i%seedEvery == 0 {
				f.Add(c.Command)
			}
		}
	}
	p := newProject(f)
	p.policy.Guards.Commands.Rules = []hooks.CommandRule{{Program: "terraform", Args: []string{"apply", "-auto-approve"}}}
	f.Fuzz(func(t *testing.T, command string) {
		t.Setenv("PATH", "") // without git, runs are fast and every state is the unknown one
		inner := *p
		inner.TB = t
		for _, verdict := range inner.verdicts(hooks.Event{Action: hooks.Shell, Command: command}) {
			if verdict.Rule == "" || strings.Contains(verdict.Message, "\x00") {
				t.Errorf("bad verdict: %+v", verdict)
			}
		}
	})
}

// FuzzCredential checks that matches are in order and inside the text.
func FuzzCredential(f *testing.F) {
	for _, seed := range []string{privateKey, "token = '" + githubToken + "'", "apiKey: " + randomValue, "https://me:" + randomValue + "@db.acme.io/x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, match := range credential.Find(text) {
			if match.Start < end || match.End <= match.Start || match.Line != 1+strings.Count(text[:match.Start], "\n") {
				t.Errorf("bad match: %+v", match)
			}
			end = match.End
		}
		credential.Mask(text)
	})
}
