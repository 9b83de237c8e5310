package content

import (
	"errors"
	"io/fs"
	"regexp/syntax"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/internal/fault"
	"playbook/internal/preview"
)

// Hook is one [hooks.NAME].
type Hook struct {
	Event     string         `json:"event,omitempty" doc:"The event, such as PreToolUse."`
	Matcher   string         `json:"matcher,omitempty" doc:"The tools that it applies to, such as Bash or Edit|Write. Default: all."`
	Command   string         `json:"command,omitempty" doc:"A shell command. {repo} becomes the quoted path of the rules repo."`
	Timeout   hooks.Duration `json:"timeout,omitempty" doc:"How long it may run, such as 10s. Default: the harness's own."`
	Harnesses []string       `json:"harnesses,omitempty" doc:"Default: every harness that has the event."`
}

// Program is the file in the repo that a hook's shell starts directly, or "".
func (h Hook) Program() string {
	if strings.HasPrefix(strings.TrimLeft(h.Command, "\"' \t\n"), RepoMark) {
		return h.firstFile()
	}
	return ""
}

// firstFile is the file at the command's first RepoMark, or "" if that one is not named outright.
func (h Hook) firstFile() string {
	if files := FilesNamedIn(repoPath().FindString(h.Command)); files != nil {
		return files[0]
	}
	return ""
}

func hookItems(p *Playbook) (items []Item) {
	for _, name := range Names(p.Hooks) {
		hook := p.Hooks[name]
		items = append(items, Item{
			Name:         name,
			Harnesses:    hook.Harnesses,
			Summary:      strings.TrimSpace(hook.Event+" "+hook.Matcher) + ": " + preview.Mask(hook.Command),
			Facts:        []Fact{{"Harnesses", strings.Join(hook.Harnesses, ", ")}},
			textToScan:   hook.Command,
			scannedField: "command",
		})
	}
	return items
}

func removeHook(p *Playbook, name string) { delete(p.Hooks, name) }

func (p *Playbook) checkHooks() (problems []error) {
	for _, name := range Names(p.Hooks) {
		if field, failure := p.checkHook(name, p.Hooks[name]); failure != nil {
			problems = append(problems, p.Blame(failure, "hooks", name, field))
		}
	}
	return problems
}

// checkHook returns a hook's first fault, and the field that has it.
func (p *Playbook) checkHook(name string, hook Hook) (field string, failure *fault.Error) {
	if hook.Event == "" || strings.TrimSpace(hook.Command) == "" {
		return "", fault.New("hook %s needs an event and a command", name).
			Try(`Add event = "PreToolUse" and command = "…".`)
	}
	if !slices.Contains(p.input.Events, hook.Event) {
		return "event", unknown("event", hook.Event, p.input.Events)
	}
	if flaw := matcherFlaw(hook.Matcher); flaw != "" {
		return "matcher", fault.New("the matcher of hook %s is malformed: %s", name, flaw).
			Try("Write tool names joined by |, or a regular expression.")
	}
	// Only the script is sure to be read: a later path may be one that the hook writes.
	script := hook.firstFile()
	if script != "" && startsWithScript(hook.Command) && !p.hasScript(script) {
		return "command", fault.New("hook %s runs %s, which is not in the repo", name, script).
			Try("Correct the path, or commit the file.")
	}
	return "harnesses", p.checkHarnesses(hook.Harnesses)
}

// matcherFlaw finds only what every harness refuses, since each has its own dialect of regular expression.
func matcherFlaw(matcher string) syntax.ErrorCode {
	refused := []syntax.ErrorCode{
		syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash,
	}
	_, err := syntax.Parse(strings.TrimPrefix(matcher, "*"), syntax.Perl)
	if flaw, ok := errors.AsType[*syntax.Error](err); ok && slices.Contains(refused, flaw.Code) {
		return flaw.Code
	}
	return ""
}

func startsWithScript(command string) bool {
	interpreters := []string{"sh", "bash", "zsh", "python", "python3", "node", "ruby", "perl"}
	before, _, _ := strings.Cut(command, RepoMark)
	words := strings.Fields(strings.Trim(before, `"'`))
	return len(words) == 0 || len(words) == 1 && slices.Contains(interpreters, words[0])
}

// hasScript also accepts a path that goes on after a space, where FilesNamedIn stops.
func (p *Playbook) hasScript(name string) bool {
	if p.tree.exists(name) {
		return true
	}
	longer, _ := fs.Glob(p.tree.files, name+" *") // The name holds nothing that could spoil the pattern.
	return longer != nil
}
