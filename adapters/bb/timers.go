package bb

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const (
	serverVariable = "BB_SERVER_URL"
	namePrefix     = "playbook: " // tells our automations from the user's
	patience       = 30 * time.Second
)

func openTimers(m machine.Machine, address string) harness.Timers {
	return client{server: cmp.Or(address, m.Getenv(serverVariable)), currentProject: m.Getenv("BB_PROJECT_ID")}
}

// client drives the bb command.
type client struct{ server, currentProject string }

type automation struct {
	ID, Name, Problem, LastError string
	Enabled                      bool
	Trigger                      struct{ Cron, Timezone string }
	Execution                    struct{ Prompt, ProviderID, Model, PermissionMode string }
}

func (a automation) timer(project string) harness.Timer {
	return harness.Timer{
		Name: strings.TrimPrefix(a.Name, namePrefix), ID: a.ID, Project: project,
		Schedule: a.Trigger.Cron, Zone: a.Trigger.Timezone,
		Provider: a.Execution.ProviderID, Model: a.Execution.Model, Permission: a.Execution.PermissionMode,
		Paused: !a.Enabled, Problem: cmp.Or(a.Problem, a.LastError), Prompt: strings.TrimSpace(a.Execution.Prompt),
	}
}

func (c client) Address() string { return c.server }

func (c client) Projects() (projects []harness.TimerProject, err error) {
	var listed []struct {
		ID, Name string
		Sources  []struct{ Path string }
	}
	err = c.call(&listed, "project", "list", "--include-personal")
	for _, p := range listed {
		project := harness.TimerProject{ID: p.ID, Name: p.Name, Current: p.ID == c.currentProject}
		for _, source := range p.Sources {
			project.Dirs = append(project.Dirs, source.Path)
		}
		projects = append(projects, project)
	}
	return projects, err
}

func (c client) List(project string) (timers []harness.Timer, err error) {
	var listed []automation
	err = c.call(&listed, "automation", "list", "--project", project)
	for _, a := range listed {
		if strings.HasPrefix(a.Name, namePrefix) {
			timers = append(timers, a.timer(project))
		}
	}
	return timers, err
}

// Create always names the permission mode, since bb falls back to full for a provider that lacks auto.
func (c client) Create(t harness.Timer) (harness.Timer, error) {
	t.Provider = cmp.Or(t.Provider, "claude-code")
	t.Permission = cmp.Or(t.Permission, "auto")
	if t.Model == "" {
		return t, fault.New("a new automation needs a model").
			Try("Name one that the provider %s offers with --model.", t.Provider)
	}
	if err := checkTimer(t); err != nil {
		return t, err
	}
	var made automation
	err := c.call(&made, "automation", "create", "--project", t.Project, "--name", namePrefix+t.Name,
		"--cron", t.Schedule, "--timezone", t.Zone,
		"--provider", t.Provider, "--model", t.Model, "--permission-mode", t.Permission, "--prompt", asArgument(t.Prompt))
	return made.timer(t.Project), err
}

func (c client) Update(old, next harness.Timer) (harness.Timer, error) {
	next.Permission = cmp.Or(next.Permission, "auto")
	if err := checkTimer(next); err != nil {
		return old, err
	}
	var settings, prompt []string
	if next.Schedule != old.Schedule || next.Zone != old.Zone {
		settings = []string{"--cron", next.Schedule, "--timezone", next.Zone}
	}
	if next.Provider != old.Provider {
		settings = append(settings, "--provider", next.Provider)
	}
	if next.Provider != old.Provider || next.Model != old.Model || next.Permission != old.Permission {
		settings = append(settings, "--model", next.Model, "--permission-mode", next.Permission)
	}
	if next.Prompt != old.Prompt {
		prompt = []string{"--prompt", asArgument(next.Prompt)}
	}
	// Given a prompt, a provider and a model at once, bb resets every option that is not named.
	for _, flags := range [][]string{settings, prompt} {
		if flags == nil {
			continue
		}
		var updated automation
		args := append([]string{"automation", "update", old.ID, "--project", old.Project}, flags...)
		if err := c.call(&updated, args...); err != nil {
			return old, err
		}
		old = updated.timer(old.Project)
	}
	return old, nil
}

func (c client) Delete(t harness.Timer) error {
	return c.call(&struct{}{}, "automation", "delete", t.ID, "--project", t.Project, "--yes")
}

func (client) DeleteCommand(t harness.Timer) string {
	return fmt.Sprintf("bb automation delete %s --project %s --yes", t.ID, t.Project)
}

func checkTimer(t harness.Timer) error {
	modes := []string{"accept-edits", "auto", "full"}
	if !slices.Contains(modes, t.Permission) {
		return fault.New("bb has no permission mode %q", t.Permission).
			Try("Choose from: %s.", strings.Join(modes, ", "))
	}
	for _, value := range []string{t.Schedule, t.Zone, t.Provider, t.Model} {
		if strings.HasPrefix(value, "-") {
			return fault.New("%q starts with a dash, like an option", value).Try("Give each flag its value.")
		}
	}
	return nil
}

// asArgument keeps a prompt from being taken for an option.
func asArgument(prompt string) string {
	if strings.HasPrefix(prompt, "-") {
		return "\n" + prompt
	}
	return prompt
}

func (c client) call(result any, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, "bb", append(args, "--json")...)
	if c.server != "" {
		command.Env = append(command.Environ(), serverVariable+"="+c.server)
	}
	var messages bytes.Buffer
	command.Stderr = &messages
	command.WaitDelay = time.Second
	output, err := command.Output()
	what := "bb " + args[0] + " " + args[1]
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fault.New("bb is not on the PATH").Try("Automations run in bb: install its command, and start it.")
	case ctx.Err() != nil:
		return fault.New("`%s` gave no answer in %s", what, patience).Try("Check that bb is running.")
	case err != nil:
		printed := strings.TrimSpace(messages.String() + string(output))
		return fault.New("`%s` failed: %.500s", what, cmp.Or(printed, err.Error())).
			Try("bb must be running, at %s if that is set.", serverVariable)
	case json.Unmarshal(output, result) != nil:
		return fault.New("`%s` printed something other than the JSON that was expected: %.200q", what, output).
			Try("Check that `bb` is the agent IDE's command, and up to date.")
	}
	return nil
}
