package lint

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/process"
)

const placeholder = "{file}"

// declared is a tool from [[guards.lint.tools]]. Only running it shows whether it checks, formats or fixes.
type declared struct {
	args   []string
	trials map[string]trial // by the text that was tried
}

// A trial is what the tool made of a text.
type trial struct {
	failed bool
	output string
	text   string // what it left in the file
}

func declaredTool(setting hooks.LintTool, root string) tool {
	return tool{
		linter:    declared{args: setting.Command[1:], trials: map[string]trial{}},
		program:   setting.Command[0],
		dir:       root,
		loadsCode: !setting.SelfContained,
	}
}

func (d declared) check(r *runner, text string) (findings []finding, err error) {
	t, err := d.try(r, text)
	if err != nil {
		return nil, err
	}
	rewrite := align(text, t.text)
	if t.failed {
		findings = parseOutput(t.output, filepath.Base(r.file.Path))
	}
	// The tool's line numbers are those of the text that it left.
	for i, f := range findings {
		if f.line > 0 {
			findings[i].line = rewrite.lineBefore(f.line-1) + 1
		}
	}
	if !sameButForLayout(text, t.text) {
		findings = append(findings, fixesIn(rewrite)...)
	}
	return findings, nil
}

func (d declared) format(r *runner, text string) (string, error) {
	t, err := d.try(r, text)
	if err != nil || !sameButForLayout(text, t.text) {
		return "", err
	}
	return t.text, nil
}

func (d declared) fix(r *runner, text string) (string, error) {
	t, err := d.try(r, text)
	return t.text, err
}

// sameButForLayout tells a formatter's work from a fixer's.
func sameButForLayout(a, b string) bool {
	dropLayout := func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`'",;()\`, r) {
			return -1
		}
		return r
	}
	return strings.Map(dropLayout, a) == strings.Map(dropLayout, b)
}

// fixesIn words a tool's rewrite as findings.
func fixesIn(rewrite alignment) (findings []finding) {
	for i, line := range rewrite.before {
		if rewrite.placeBefore(i).changed && strings.TrimSpace(line) != "" {
			findings = append(findings, newFinding(i+1, "its fix would remove:", line, ""))
		}
	}
	for i, line := range rewrite.after {
		if rewrite.placeAfter(i).changed && strings.TrimSpace(line) != "" {
			findings = append(findings, newFinding(rewrite.lineBefore(i)+1, "its fix would add:", line, ""))
		}
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return a.line - b.line })
	return findings
}

// try runs the tool on a text, and takes back what it did to the edited file. The tool gets the real file where it can,
// because its configuration may go by the path.
func (d declared) try(r *runner, text string) (trial, error) {
	if t, tried := d.trials[text]; tried {
		return t, nil
	}
	f := r.file
	info, err := os.Stat(f.Path)
	if err != nil || !f.isIntact() {
		return trial{}, errOvertaken
	}
	t, err := d.runOn(r, text)
	if !f.isIntact() {
		err = errors.Join(err, d.takeBack(r, text, info.ModTime()))
	}
	if err == nil {
		d.trials[text] = t
	}
	return t, err
}

// takeBack undoes a change to the edited file, unless the user made it by saving while the tool ran.
// To learn which, it restores the file and runs the tool again: only the tool's change comes a second time.
func (d declared) takeBack(r *runner, text string, modified time.Time) error {
	f := r.file
	changed, ok := code.ReadExact(f.Path)
	if !ok {
		return errOvertaken
	}
	if err := f.write(f.text); err != nil {
		return err
	}
	_, runErr := d.runOn(r, text)
	switch {
	case !f.isIntact():
		// The change was the tool's.
		return errors.Join(runErr, f.restore(modified))
	case runErr == nil:
		// The change was the user's, so it goes back in.
		return errors.Join(errOvertaken, f.write(changed))
	default:
		// The second run did not finish, so either could have made it. The user is told where its text is kept.
		f.undone = changed
		return errors.Join(runErr, f.restore(modified))
	}
}

func (d declared) runOn(r *runner, text string) (trial, error) {
	path, remove, err := r.onDisk(text)
	if err != nil {
		return trial{}, err
	}
	defer remove()
	output, err := r.run("", d.arguments(path)...)
	left, ok := code.ReadExact(path)
	if !ok {
		left = text
	}
	printed := process.Uncoloured(output.Stdout + "\n" + output.Stderr)
	printed = strings.ReplaceAll(printed, filepath.Base(path), filepath.Base(r.file.Path))
	return trial{failed: output.Failed, output: printed, text: left}, err
}

// arguments names the file by its absolute path, which no program can take for an option.
func (d declared) arguments(file string) []string {
	args := slices.Clone(d.args)
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, placeholder) }) {
		return append(args, file)
	}
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], placeholder, file)
	}
	return args
}
