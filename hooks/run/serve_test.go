package run

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// decodePlain reads an event, and writes an answer, as their JSON.
func decodePlain(payload []byte, _ machine.Machine) (event hooks.Event, reply harness.Reply, err error) {
	err = json.Unmarshal(payload, &event)
	return event, func(a harness.Answer) []byte { return []byte(a.Decision.String() + "|" + a.Reason + "|" + a.Notes) }, err
}

func says(name string, decision hooks.Decision, message string) hooks.Guard {
	return hooks.Guard{Name: name, Check: func(*hooks.Call) []hooks.Verdict { return []hooks.Verdict{{Decision: decision, Message: message}} }}
}

func newRuntime(t *testing.T, guards ...hooks.Guard) *Runtime {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	home := t.TempDir()
	r := Open(machine.Machine{Home: home, Own: machine.Folder(filepath.Join(home, "own")), Getenv: func(string) string { return "" }})
	r.Guards = guards
	return r
}

func serve(r *Runtime, payload string) string {
	var out strings.Builder
	r.Serve(&harness.Dialect{Decode: decodePlain}, strings.NewReader(payload), &out)
	return out.String()
}

func TestAPanicLosesNoOtherVerdict(t *testing.T) {
	crash := hooks.Guard{Name: "crash", Check: func(c *hooks.Call) []hooks.Verdict { return []hooks.Verdict{{File: c.Edits[0].Path}} }}
	r := newRuntime(t, says("a", hooks.Note, "first"), crash, says("b", hooks.Ask, "weaker"), says("c", hooks.Deny, "one"), says("d", hooks.Deny, "two"))
	if got, want := serve(r, `{}`), "deny|playbook (c): one\nplaybook (d): two|playbook (a): first"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if logged := r.Failures(time.Time{}); len(logged) != 1 || !strings.Contains(logged[0].Message, "guard crash: panic in playbook/hooks/run.TestAPanic") {
		t.Errorf("logged %v", logged)
	}
}

func TestNoMessageQuotesACredential(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	crash := hooks.Guard{Name: "crash", Check: func(*hooks.Call) []hooks.Verdict { panic(token) }}
	r := newRuntime(t, says("a", hooks.Deny, "saw "+token), crash)
	if all := serve(r, `{}`) + r.Failures(time.Time{})[0].Message; strings.Contains(all, token) || !strings.Contains(all, "saw ***") {
		t.Errorf("got %q", all)
	}
}

func TestAPatchInACommandIsSeenAsBoth(t *testing.T) {
	var seen []hooks.Action
	r := newRuntime(t, hooks.Guard{Name: "a", Check: func(c *hooks.Call) []hooks.Verdict {
		seen = append(seen, c.Action)
		return []hooks.Verdict{{Decision: hooks.Note}}
	}})
	verdicts, _ := r.Judge(hooks.Event{Action: hooks.Shell, Edits: []hooks.FileEdit{{}}})
	if len(verdicts) != 1 || len(seen) != 2 || seen[0] != hooks.Edit || seen[1] != hooks.Shell {
		t.Errorf("verdicts %v, actions %v", verdicts, seen)
	}
}

func TestAnOversizedPayloadIsRefusedOnlyBeforeACommandOrEdit(t *testing.T) {
	r := newRuntime(t)
	rest := `"Command":"` + strings.Repeat("x", maxPayloadBytes) + `"}`
	if got := serve(r, `{"Moment":2, "Query":{}, "Action":1, `+rest); !strings.HasPrefix(got, "deny|") || !strings.Contains(got, "too large") {
		t.Errorf("before a command: %q", got)
	}
	if got := serve(r, `{"Moment":3,"Action":1,`+rest); got != "" || len(r.Failures(time.Time{})) != 1 {
		t.Errorf("after it: %q, logged %v", got, r.Failures(time.Time{}))
	}
}

func TestAPayloadIsReadWholeAtEverySize(t *testing.T) {
	for _, size := range []int{0, 1, 256<<10 - 1, 256 << 10, 256<<10 + 1, maxPayloadBytes} {
		want := strings.Repeat("payload", size/7+1)[:size]
		if got, err := readPayload(iotest.HalfReader(strings.NewReader(want))); err != nil || string(got) != want {
			t.Errorf("read %d of %d bytes: %v", len(got), size, err)
		}
	}
}

func TestOnlyADenialLetsLaterGuardsSkipWork(t *testing.T) {
	var seen []bool
	look := hooks.Guard{Name: "look", Check: func(c *hooks.Call) []hooks.Verdict {
		seen = append(seen, c.Denied)
		return nil
	}}
	serve(newRuntime(t, says("a", hooks.Ask, "may I"), look, says("b", hooks.Deny, "no"), look), `{}`)
	if len(seen) != 2 || seen[0] || !seen[1] {
		t.Errorf("saw %v", seen)
	}
}

func TestASwitchRunsOut(t *testing.T) {
	r := newRuntime(t, says("a", hooks.Deny, "no"))
	if err := r.SwitchOff("a", time.Minute); err != nil {
		t.Fatal(err)
	}
	during := serve(r, `{}`)
	r.Now = r.Now.Add(time.Minute)
	if after := serve(r, `{}`); during != "" || after == "" {
		t.Errorf("during %q, after %q", during, after)
	}
}

func TestATemporaryFolderThatOthersCanWriteIsNotTrusted(t *testing.T) {
	r := newRuntime(t, says("a", hooks.Deny, "no"))
	if err := errors.Join(r.SwitchOff("a", 0), os.Chmod(r.StateDir, 0o777)); err != nil {
		t.Fatal(err)
	}
	if serve(r, `{}`) == "" || r.SwitchOff("a", 0) == nil {
		t.Error("the folder was used")
	}
}

func TestTheFailureLogIsCapped(t *testing.T) {
	r := newRuntime(t)
	for range 1000 {
		r.logFailure(errors.New(strings.Repeat("long\n", 1000)))
	}
	if kept := len(r.Failures(time.Time{})); kept < 100 || kept > 300 {
		t.Errorf("kept %d failures", kept)
	}
}
