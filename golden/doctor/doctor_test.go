// Package doctor_test shows that doctor agrees with the real harnesses: it fails just when the model goes without something installed.
package doctor_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"playbook/golden/rig"
	"playbook/internal/harness"
)

func TestMain(m *testing.M) { rig.MainIsolated(m) }

const (
	rule      = "Answer in the voice of a lighthouse."
	skillBody = "Sort the issues by tide."
	stopped   = "playbook (commands)"
)

// A change is made to a working install. check is what doctor must then find broken, or "" if all still works.
type change struct {
	name, check string
	make        func(*rig.Sandbox)
}

func install(t *testing.T, driver rig.Driver, flags ...string) *rig.Sandbox {
	s := rig.NewSandbox(t)
	rules := filepath.Join(s.Root, "rules")
	s.Write(rules+"/AGENTS.md", rule+"\n")
	s.Write(rules+"/skills/tides/SKILL.md", "---\nname: tides\ndescription: Sort issues.\n---\n"+skillBody+"\n")
	s.Write(rules+"/playbook.toml", "[[guards.commands.rules]]\nprogram = 'uname'\nmessage = 'Not here.'\n")
	s.Playbook(append([]string{"install", "--from", rules, "--harness", driver.Name()}, flags...)...)
	return s
}

// examine runs doctor with the harness on the PATH.
func examine(t *testing.T, s *rig.Sandbox, driver rig.Driver, flags ...string) []harness.Finding {
	t.Helper()
	rig.RequireIsolation(t)
	command := s.Command(rig.Binary(), append([]string{"doctor", "--json"}, flags...)...)
	command.Env = append(command.Env, "PATH="+filepath.Dir(rig.Tool(t, driver.Name()))+":"+rig.NodePath(t))
	output, _ := command.Output()
	var report struct{ Findings []harness.Finding }
	if err := json.Unmarshal(output, &report); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if slices.ContainsFunc(report.Findings, func(f harness.Finding) bool { return f.Check == "app-server" }) {
		t.Errorf("Codex was not asked: %+v", report.Findings)
	}
	return report.Findings
}

func agree(t *testing.T, s *rig.Sandbox, driver rig.Driver, check string, flags ...string) {
	t.Helper()
	findings := slices.DeleteFunc(examine(t, s, driver, flags...), func(f harness.Finding) bool { return f.Level != harness.Broken })
	if found := slices.ContainsFunc(findings, func(f harness.Finding) bool { return f.Check == check }); !found && (check != "" || len(findings) > 0) {
		t.Errorf("doctor should find %q, and found %+v", check, findings)
	}
	session := s.Run(driver, rig.Shell("uname"))
	hasRule, hasSkill, guarded := strings.Contains(session.First(), rule), strings.Contains(session.First(), "tides"), strings.Contains(session.Last(), stopped)
	if works := hasRule && hasSkill && guarded; works != (check == "") {
		t.Errorf("doctor should find %q, but in the harness: rules %t, skill %t, guards %t", check, hasRule, hasSkill, guarded)
	}
}

func agreeOnEach(t *testing.T, driver rig.Driver, flags []string, changes []change) {
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := install(t, driver, flags...)
			c.make(s)
			agree(t, s, driver, c.check)
		})
	}
}

func replace(file, before, after string) func(*rig.Sandbox) {
	return func(s *rig.Sandbox) {
		if !strings.Contains(s.Read(file), before) {
			panic(file + " has no " + before)
		}
		s.Write(file, strings.Replace(s.Read(file), before, after, 1))
	}
}

func write(file, text string) func(*rig.Sandbox) {
	return func(s *rig.Sandbox) { s.Write(file, text) }
}

func add(file, text string) func(*rig.Sandbox) {
	return func(s *rig.Sandbox) { s.Write(file, s.Read(file)+text) }
}

func removeSkill(s *rig.Sandbox) { _ = os.RemoveAll(filepath.Join(s.Root, "rules", "skills")) }
