package adopt

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

const (
	checkID  = "check"
	checkKey = "playbook.check" // in git's config, where the stop-check guard reads it
)

func (p *Project) auditCheck() (Item, error) {
	item := Item{ID: checkID, State: Manual, Summary: "runs outside the sandbox when an agent stops after a change"}
	if p.git.Root != "" {
		command, isSet, err := p.readCheck()
		if err != nil {
			item.Next = "The check is kept in git's config, which could not be read." +
				" See what `git config --local --list` says."
			return item, nil
		}
		if isSet {
			item.State = Present
			item.Command = command
			return item, nil
		}
	}
	item.Command = p.detectCheck()
	const setByHand = "git config --local " + checkKey + " 'COMMAND'"
	config, _ := fsutil.Stat(p.gitConfig()) // git has just read it, if there is a repo.
	switch {
	case p.git.Root == "":
		item.Next = "The check is kept in git's config: run `git init` first."
	case item.Command == "":
		item.Next = "No check was found. Name one with: " + setByHand
	case config.Type == fsutil.Link:
		item.Next = "The repo's git config is a link. To write through it, run: " + setByHand
	default:
		item.State = Offered
	}
	// The check is the whole repo's, and starts at its top.
	if rest, _ := fsutil.Within(p.git.Root, p.dir); rest != "" && item.Command != "" {
		folder, err := syntax.Quote("./"+filepath.ToSlash(rest), syntax.LangPOSIX)
		if err != nil {
			return item, fault.New("a shell cannot spell this folder's name").In(p.dir).Try("Rename the folder.")
		}
		item.Command = "cd " + folder + " && " + item.Command
	}
	return item, nil
}

func (p *Project) gitConfig() string { return filepath.Join(p.git.CommonDir, "config") }

func (p *Project) readCheck() (command string, isSet bool, err error) {
	command, err = git.Run(p.git.Root, "config", "--local", "--get", checkKey)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", false, nil
	}
	return command, err == nil, err
}

func (p *Project) setCheck(command string) error {
	if _, err := git.Run(p.git.Root, "config", "--local", checkKey, command); err != nil {
		return fault.New("git could not set %s: %w", checkKey, err).In(p.gitConfig()).
			Try("Check that the file can be written to and has no config.lock beside it. Nothing was changed.")
	}
	return nil
}

// detectCheck prefers the project's own entry point to the defaults of its stacks.
func (p *Project) detectCheck() string {
	for _, target := range []string{"check", "test"} {
		for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
			if hasTarget(p.read(name), target) {
				return "make " + target
			}
		}
		for _, name := range []string{"justfile", "Justfile", ".justfile"} {
			if hasTarget(p.read(name), target) {
				return "just " + target
			}
		}
	}
	var commands []string
	for _, stack := range p.stacks() {
		commands = append(commands, p.checksOf(stack)...)
	}
	return strings.Join(commands, " && ")
}

// hasTarget reports whether a Makefile or a justfile has a rule for target.
func hasTarget(recipes, target string) bool {
	for line := range strings.Lines(recipes) {
		names, rest, hasColon := strings.Cut(line, ":")
		isAssignment := strings.HasPrefix(rest, "=") || strings.Contains(names, "=")
		isRecipeOrComment := strings.HasPrefix(names, " ") || strings.ContainsAny(names, "\t#")
		isRule := hasColon && !isAssignment && !isRecipeOrComment
		if isRule && slices.Contains(strings.Fields(names), target) {
			return true
		}
	}
	return false
}

func (p *Project) checksOf(stack Stack) []string {
	switch stack {
	case JavaScript, TypeScript:
		return p.nodeChecks()
	case Python:
		if p.has("pytest.ini", "conftest.py", "tests") || p.pythonTool("", "pytest") {
			return []string{p.pythonToolchain().run + "pytest"}
		}
	case Go:
		return []string{"go vet ./...", "go test ./..."}
	case Rust:
		return []string{"cargo test"}
	}
	return nil
}

func (p *Project) nodeChecks() []string {
	scripts := p.packageJSON("").Scripts
	run := p.nodeToolchain().run
	var commands []string
	covered := ""
	for _, name := range []string{"check", "lint", "typecheck", "type-check", "test"} {
		script := string(scripts[name])
		// A check script is often only a type check, so the others count unless it calls them.
		if isCheckScript(script) && !slices.Contains(strings.FieldsFunc(covered, isScriptSeparator), name) {
			commands = append(commands, run+name)
			covered += script
		}
	}
	return commands
}

func isScriptSeparator(r rune) bool { return strings.ContainsRune(` "&;|`, r) }

// isCheckScript rules out npm's placeholder, and scripts that never exit or that rewrite files.
func isCheckScript(script string) bool {
	words := strings.FieldsFunc(script, isScriptSeparator)
	if len(words) == 0 || strings.Contains(script, "no test specified") {
		return false
	}
	unfit := []string{"--watch", "--watchAll", "--fix", "--write"}
	return !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(unfit, word) })
}
