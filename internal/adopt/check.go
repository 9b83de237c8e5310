package adopt

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

const (
	checkID  = "check"
	checkKey = "playbook.check"
)

func (p *Project) auditCheck() (Item, error) {
	item := Item{ID: checkID, State: Manual, Summary: "runs outside the sandbox when an agent stops after a change"}
	if p.git.Root != "" {
		command, isSet, err := p.readCheck()
		if err != nil {
			item.Next = "The check is kept in git's config, which could not be read. See what `git config --local --list` says."
			return item, nil
		}
		if isSet {
			item.State, item.Command = Present, command
			return item, nil
		}
	}
	item.Command = p.detectCheck()
	switch {
	case p.git.Root == "":
		item.Next = "The check is kept in git's config: run `git init` first."
	case item.Command == "":
		item.Next = "No check was found. Name one with: git config --local " + checkKey + " 'COMMAND'"
	case isLink(p.gitConfig()):
		item.Next = "The repo's git config is a link. To write through it, run: git config --local " + checkKey + " 'COMMAND'"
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

func hasTarget(recipes, target string) bool {
	for line := range strings.Lines(recipes) {
		names, rest, isRule := strings.Cut(line, ":")
		if isRule && !strings.HasPrefix(rest, "=") && !strings.ContainsAny(names, "\t#=") && !strings.HasPrefix(names, " ") &&
			slices.Contains(strings.Fields(names), target) {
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
	scripts, run := p.packageJSON("").Scripts, p.nodeToolchain().run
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
	return len(words) > 0 && !strings.Contains(script, "no test specified") && !slices.ContainsFunc(words, func(word string) bool {
		return word == "--watch" || word == "--watchAll" || word == "--fix" || word == "--write"
	})
}
