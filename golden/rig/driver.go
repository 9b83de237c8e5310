package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"playbook/golden/rig/mock"
)

// A Driver runs one real harness against the mock, and words steps as that harness's tool calls.
// It configures the harness through flags and the environment alone, so the home holds only what the test put there.
type Driver interface {
	// Name is the harness's name in playbook, and also its program's.
	Name() string

	launch(modelURL, prompt string) (args, env []string)
	shell(command string) mock.Turn
	read(path string) mock.Turn
	write(path, text string) mock.Turn
	edit(path, before, after string) mock.Turn
	mcp(server, tool string) mock.Turn
	spawn(agent, prompt string) []mock.Turn
	// report is how a subagent ends.
	report(text string) mock.Turn
}

// The drivers.
var (
	Claude   Driver = claude{}
	Codex    Driver = codex{}
	Gemini   Driver = gemini{}
	OpenCode Driver = openCode{}
)

const mainPrompt = "Take the scripted steps of this session."

// Session is the record of one run of a harness.
type Session struct {
	Requests []mock.Request
	Output   string // what the harness printed
}

// Harness prepares a harness's own program, for subcommands that need no model.
func (s *Sandbox) Harness(driver Driver, args ...string) *exec.Cmd {
	s.t.Helper()
	RequireIsolation(s.t)
	command := s.Command(Tool(s.t, driver.Name()), args...)
	command.Env = append(append(command.Env, "PATH="+NodePath(s.t)), s.Env...)
	return command
}

// Run has the harness take the steps in the project. It must exit with success, and not before the model has answered.
func (s *Sandbox) Run(driver Driver, steps ...Step) Session {
	s.t.Helper()
	plan := &planner{driver: driver, sandbox: s}
	script := mock.Script{Prompt: mainPrompt, Turns: plan.turns(steps)}
	model := mock.Start(append([]mock.Script{script}, plan.subagents...)...)
	defer model.Close()

	args, env := driver.launch(model.URL, mainPrompt)
	command := s.Harness(driver, args...)
	command.Env = append(command.Env, env...)
	output, err := command.CombinedOutput()
	session := Session{Requests: model.Requests(), Output: string(output)}
	s.keep(driver, session)
	if err != nil || session.First() == "" {
		s.t.Fatalf("%s: %d requests, error %v\n%s", driver.Name(), len(session.Requests), err, output)
	}
	return session
}

// keep saves the session where `go test -artifacts` leaves it to be read.
func (s *Sandbox) keep(driver Driver, session Session) {
	folder, err := os.MkdirTemp(s.t.ArtifactDir(), driver.Name())
	s.check(err)
	s.Write(filepath.Join(folder, "output.txt"), session.Output)
	s.Write(filepath.Join(folder, "requests.txt"), session.All())
}

// First is the text of the main conversation's first request: all that the harness loaded at the start.
func (s Session) First() string {
	for _, request := range s.Requests {
		if request.Prompt == mainPrompt {
			return request.Text
		}
	}
	return ""
}

// Last is the text of the main conversation's last request, which holds every call and result.
func (s Session) Last() string { return s.last(mainPrompt) }

// Subagent is Last for a subagent's conversation, or "" if it never started.
func (s Session) Subagent(agent string) string { return s.last(subagentPrompt(agent)) }

func (s Session) last(prompt string) (text string) {
	for _, request := range s.Requests {
		if request.Prompt == prompt {
			text = request.Text
		}
	}
	return text
}

// All is the text of every request, side requests included.
func (s Session) All() string {
	var all strings.Builder
	for _, request := range s.Requests {
		all.WriteString("\n======== request\n" + request.Text)
	}
	return all.String()
}
