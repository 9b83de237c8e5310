package lint

import (
	"encoding/json"
	"path/filepath"

	"playbook/hooks/internal/code"
	"playbook/hooks/shell"
)

type ruff struct{}

func findRuff(change code.Change, extension string) tool {
	if !shell.Among(extension, ".py .pyi") {
		return tool{}
	}
	dir := nearest(change, func(dir string) bool {
		return named("ruff.toml .ruff.toml")(dir) ||
			hasLine(filepath.Join(dir, "pyproject.toml"), startsWith("[tool.ruff"))
	})
	return tool{linter: ruff{}, program: "ruff", dir: dir}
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
	ownTable := startsWith("[format]", "format.")
	return hasLine(filepath.Join(r.dir, "pyproject.toml"), startsWith("[tool.ruff.format]", "format.")) ||
		hasLine(filepath.Join(r.dir, "ruff.toml"), ownTable) ||
		hasLine(filepath.Join(r.dir, ".ruff.toml"), ownTable) ||
		projectRuns(r.file.Change, "ruff format", "ruff-format", `"ruff", "format"`)
}

// fix leaves an unused import in, because an agent often adds one an edit before its use.
func (ruff) fix(r *runner, text string) (string, error) {
	return r.filter(text, ruffArguments(r, "check", "--fix-only", "--config", `lint.extend-unfixable = ["F401"]`)...)
}
