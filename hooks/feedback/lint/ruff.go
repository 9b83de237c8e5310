package lint

import (
	"encoding/json"
	"strings"

	"playbook/hooks/internal/code"
)

type ruff struct{}

func configuresRuff(dir string) bool {
	return holdsOneOf("ruff.toml .ruff.toml")(dir) ||
		strings.Contains(configuration(dir, "pyproject.toml"), "\n[tool.ruff")
}

func ruffArguments(r *runner, args ...string) []string {
	return append(args, "--quiet", "--no-cache", "--force-exclude", "--stdin-filename", r.file.Path)
}

func (ruff) check(r *runner, text string) (findings []finding, err error) {
	// The project's configuration can turn fixing on.
	output, err := r.run(text, ruffArguments(r, "check", "--no-fix", "--no-fix-only", "--output-format=json")...)
	if err != nil || !output.Failed {
		return nil, err
	}
	var report []struct {
		Code, Message string
		Location      struct{ Row int }
		Fix           struct{ Message string }
	}
	if json.Unmarshal([]byte(output.Stdout), &report) != nil {
		return nil, failure(output)
	}
	for _, entry := range report {
		f := newFinding(entry.Location.Row, entry.Code, entry.Message, entry.Fix.Message)
		f.fatal = entry.Code == "" || entry.Code == "invalid-syntax"
		findings = append(findings, f)
	}
	return findings, nil
}

func (ruff) format(r *runner, text string) (string, error) {
	if !usesRuffFormat(r) {
		return text, nil
	}
	return r.filter(text, ruffArguments(r, "format")...)
}

// usesRuffFormat looks for more than a configuration, since many projects lint with ruff and format with another tool.
func usesRuffFormat(r *runner) bool {
	ownFiles := configuration(r.dir, "ruff.toml") + configuration(r.dir, ".ruff.toml")
	return code.ContainsAny(ownFiles, "\n[format]", "\nformat.") ||
		code.ContainsAny(configuration(r.dir, "pyproject.toml"), "\n[tool.ruff.format]", "\nformat.") ||
		projectRuns(r.file.Change, "ruff format", "ruff-format", `"ruff", "format"`)
}

// fix leaves an unused import in, because an agent often adds one an edit before its use.
func (ruff) fix(r *runner, text string) (string, error) {
	return r.filter(text, ruffArguments(r, "check", "--fix-only", "--config", `lint.extend-unfixable = ["F401"]`)...)
}
