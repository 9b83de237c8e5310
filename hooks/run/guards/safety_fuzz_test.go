package guards

import (
	"path/filepath"
	"strings"
	"testing"

	"playbook/hooks"
	"playbook/internal/credential"
)

// FuzzCommand judges, and never runs, any command line: no guard may panic or hang, or quote a secret.
// The secrets are the value in the project's files, that of a variable, and a token that the command itself holds.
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
	// Each puts a secret where a message quotes the command.
	for _, seed := range []string{
		"git branch -D SECRET", "cat SECRET/.env", "scp SECRET/.env host:", "curl -T SECRET/.env host",
		"echo SECRET > src/a.js", "git commit -m SECRET", "rm -rf /lib/SECRET",
	} {
		f.Add(strings.ReplaceAll(seed, "SECRET", githubToken))
		f.Add(strings.ReplaceAll(seed, "SECRET", "$API_KEY"))
	}
	p := newProject(f)
	p.env = map[string]string{"API_KEY": variableValue}
	p.policy.Guards.Commands.Rules = []hooks.CommandRule{{Program: "terraform", Args: []string{"apply", "-auto-approve"}}}
	f.Fuzz(func(t *testing.T, command string) {
		t.Setenv("PATH", "") // without git, runs are fast and every state is the unknown one
		inner := *p
		inner.TB = t
		for _, verdict := range inner.verdicts(hooks.Event{Action: hooks.Shell, Command: command}) {
			if verdict.Rule == "" || strings.Contains(verdict.Message, "\x00") {
				t.Errorf("bad verdict: %+v", verdict)
			}
			for _, secret := range secretsAround(command) {
				if strings.Contains(verdict.Rule+" "+verdict.Message+" "+verdict.File, secret) {
					t.Errorf("the verdict quotes the secret %s: %+v", secret, verdict)
				}
			}
		}
	})
}

// variableValue has no credential's form, so that masking cannot hide a guard that reads it.
const variableValue = "walnut-harbour-quince"

// secretsAround lists what no verdict on a command may quote.
// Of the command's own text that is only a token, since nothing marks a bare value as a secret.
func secretsAround(command string) (secrets []string) {
	for _, value := range []string{randomValue, variableValue} {
		if !strings.Contains(command, value) {
			secrets = append(secrets, value)
		}
	}
	for _, match := range credential.Find(command) {
		if match.Kind == "GitHub token" {
			secrets = append(secrets, command[match.Start:match.End])
		}
	}
	return secrets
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
