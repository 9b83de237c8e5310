package lint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

const (
	flatESLintConfigurations = "eslint.config.js eslint.config.mjs eslint.config.cjs " +
		"eslint.config.ts eslint.config.mts eslint.config.cts"
	legacyESLintConfigurations = ".eslintrc .eslintrc.js .eslintrc.cjs .eslintrc.json .eslintrc.yml .eslintrc.yaml"
)

type eslint struct {
	skipIgnored string // the option that keeps it from warning of a file that it ignores
}

type eslintResult struct {
	Output   string // the text with its fixes, if there were any
	Messages []struct {
		RuleID, Message string
		Line            int
		Fatal           bool
		Fix             *struct{ Text string }
	}
}

func (e eslint) run(r *runner, text string, args ...string) (eslintResult, error) {
	args = append(args, e.skipIgnored, "--format=json", "--stdin", "--stdin-filename", r.file.Path)
	output, err := r.run(text, args...)
	if err != nil {
		return eslintResult{}, err
	}
	// A configuration or a plugin may print lines of its own around the report.
	for line := range strings.Lines(output.Stdout) {
		var results [1]eslintResult
		if json.Unmarshal([]byte(line), &results) == nil {
			return results[0], nil
		}
	}
	return eslintResult{}, failure(output)
}

func (e eslint) check(r *runner, text string) (findings []finding, err error) {
	result, err := e.run(r, text)
	for _, message := range result.Messages {
		var fix string
		if message.Fix != nil && message.Fix.Text == "" {
			fix = "remove it"
		} else if message.Fix != nil {
			fix = fmt.Sprintf("write %q", message.Fix.Text)
		}
		f := newFinding(message.Line, message.RuleID, message.Message, fix)
		f.fatal = message.Fatal
		findings = append(findings, f)
	}
	return findings, err
}

func (eslint) format(_ *runner, text string) (string, error) { return text, nil }

func (e eslint) fix(r *runner, text string) (string, error) {
	result, err := e.run(r, text, "--fix-dry-run")
	return cmp.Or(result.Output, text), err
}
