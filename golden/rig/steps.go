package rig

import "playbook/golden/rig/mock"

// A Step is one thing that the scripted model does, in terms that name no harness. Paths are as in Sandbox.Path.
type Step func(*planner) []mock.Turn

// planner turns steps into one harness's scripts.
type planner struct {
	driver    Driver
	sandbox   *Sandbox
	subagents []mock.Script
}

func (p *planner) turns(steps []Step) (turns []mock.Turn) {
	for _, step := range steps {
		turns = append(turns, step(p)...)
	}
	return turns
}

// Shell runs a command.
func Shell(command string) Step {
	return func(p *planner) []mock.Turn { return []mock.Turn{p.driver.shell(command)} }
}

// ReadFile reads a file in the harness's usual way.
func ReadFile(path string) Step {
	return func(p *planner) []mock.Turn { return []mock.Turn{p.driver.read(p.sandbox.Path(path))} }
}

// WriteFile creates or overwrites a file.
func WriteFile(path, text string) Step {
	return func(p *planner) []mock.Turn { return []mock.Turn{p.driver.write(p.sandbox.Path(path), text)} }
}

// EditFile replaces whole lines of a file.
func EditFile(path, before, after string) Step {
	return func(p *planner) []mock.Turn { return []mock.Turn{p.driver.edit(p.sandbox.Path(path), before, after)} }
}

// CallMCP calls a server's tool with no arguments.
func CallMCP(server, tool string) Step {
	return func(p *planner) []mock.Turn { return []mock.Turn{p.driver.mcp(server, tool)} }
}

// Call calls a tool that only one harness has, by its own name.
func Call(tool string, args mock.Args) Step {
	return func(*planner) []mock.Turn { return []mock.Turn{{Tool: tool, Args: args}} }
}

// Say ends the turn. Later steps run only if a hook holds the stop.
func Say(text string) Step {
	return func(*planner) []mock.Turn { return []mock.Turn{{Text: text}} }
}

// Spawn starts a subagent and waits while it takes its own steps.
func Spawn(agent string, steps ...Step) Step {
	return func(p *planner) []mock.Turn {
		prompt := subagentPrompt(agent)
		script := mock.Script{Prompt: prompt, Turns: append(p.turns(steps), p.driver.report("done"))}
		p.subagents = append(p.subagents, script)
		return p.driver.spawn(agent, prompt)
	}
}

func subagentPrompt(agent string) string { return "Take the scripted steps as " + agent + "." }
