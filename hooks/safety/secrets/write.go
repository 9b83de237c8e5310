package secrets

import (
	"path/filepath"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/credential"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

const markFixture = "If it is a made-up value for a test, put a `secret-ok` comment on its line."

func (g *guard) checkEdits() *hooks.Verdict {
	for _, edit := range g.call.Edits {
		path := edit.Path
		if edit.MovedTo != "" {
			path = edit.MovedTo
		}
		current := ""
		if !edit.Whole {
			current = fsutil.ReadStart(edit.Path)
		}
		for _, hunk := range edit.Hunks {
			before, after := around(current, hunk.Old)
			if verdict := g.checkText(path, before+hunk.Old+after, before+hunk.New+after); verdict != nil {
				return verdict
			}
		}
	}
	return nil
}

// around returns the rest of the lines that hold old, and the line above: a value's name, or its marker, may be there.
func around(text, old string) (before, after string) {
	const reach = 400
	before, after, found := strings.Cut(text, old)
	if !found || old == "" {
		return "", ""
	}
	before, after = before[max(0, len(before)-reach):], after[:min(len(after), reach)]
	if lines := strings.SplitAfter(before, "\n"); len(lines) > 2 {
		before = strings.Join(lines[len(lines)-2:], "")
	}
	if after, _, _ = strings.Cut(after, "\n"); strings.HasSuffix(old, "\n") {
		after = ""
	}
	return before, after
}

// checkText stops a credential that is new to a file, unless the file is one that is meant for secrets.
func (g *guard) checkText(path, old, text string) *hooks.Verdict {
	matches := credential.Find(text)
	if len(matches) == 0 || g.mayHoldSecrets(path) || g.isAllowed(path) {
		return nil
	}
	known := map[string]bool{}
	for _, source := range [...]string{old, fsutil.ReadStart(path)} {
		for _, match := range credential.Find(source) {
			known[source[match.Start:match.End]] = true
		}
	}
	for _, match := range matches {
		if !known[text[match.Start:match.End]] {
			if !isCode(path) && isIgnored(path) { // local settings
				return nil
			}
			verdict := shell.Deny("credential-in-code", "Stopped writing a credential (%s) into %.200s, from where it would be committed and shared."+
				" Read it from an environment variable or a git-ignored .env file instead. "+markFixture, match.Kind, path)
			verdict.File = path
			return verdict
		}
	}
	return nil
}

// checkWrite judges the text that a command puts into files, and remembers the files that receive a secret.
func (g *guard) checkWrite(cmd *shell.Command, out *leak) *hooks.Verdict {
	g.noteCopy(cmd)
	g.noteIgnoreFile(cmd)
	var files []shell.Word
	var text string
	switch {
	case cmd.Is("sed perl") && shell.ParseFlags(cmd.Args, "-e --expression").Has("-i --in-place"):
		files, text = cmd.Changes(), strings.Join(shell.Texts(cmd.Args), "\n")
		files = files[max(0, len(files)-1):]
	case cmd.Is("tee"):
		files, text = cmd.Changes(), cmd.Stdin().Text
	case cmd.Out.Sink == shell.ToFile && (cmd.Code == nil || out != nil):
		files, text = []shell.Word{cmd.Out.File}, shell.Printed([]*shell.Command{cmd}).Text
	case cmd.Is("patch") || cmd.Is("git") && cmd.HasArgs("apply"):
		scanner := diffScanner{guard: g, root: cmd.Dir}
		_, _ = scanner.Write([]byte(cmd.Stdin().Text + "\n"))
		return scanner.result().verdict("patch", "Take it out of the patch")
	case cmd.Code != nil:
		for _, effect := range cmd.Code.Effects() {
			if effect.Args[0] == "tee" {
				files, text = append(files, shell.Word{Text: effect.Args[len(effect.Args)-1]}), cmd.Runs.Text
			}
		}
	}
	for _, file := range files {
		path := cmd.Path(file)
		if path == "" {
			path = file.Text
		}
		if strings.HasPrefix(path, "/dev/") {
			continue
		}
		if verdict := g.checkText(path, "", text); verdict != nil {
			return verdict
		}
		if g.written[path] += text; out == nil {
			continue
		}
		if g.copies[path] = out; isCode(path) && !g.isAllowed(path) && !isIgnored(path) {
			return shell.Deny("credential-in-code", "Stopped writing a secret's value into %.200s, from where it would be committed and shared. Have the code read it from the environment when it runs.", path)
		}
	}
	return nil
}

func isCode(path string) bool {
	_, inRepo := git.Find(path)
	return inRepo && shell.Among(filepath.Ext(path), ".js .jsx .mjs .ts .tsx .py .go .rb .rs .java .kt .swift .php .c .h .cpp .cs .sh .html .md .example")
}

// noteCopy remembers where a secret file is copied, linked or packed to.
func (g *guard) noteCopy(cmd *shell.Command) {
	var target shell.Word
	var sources []shell.Word
	switch cmd.Program {
	case "tar":
		target, sources = tarParts(cmd)
	case "zip":
		if operands := shell.ParseFlags(cmd.Args, "-x").Operands; len(operands) > 1 && !cmd.HasArgs("-x") {
			target, sources = operands[0], operands[1:]
		}
	case "cp", "mv", "ln", "install":
		if operands := shell.ParseFlags(cmd.Args, "-m").Operands; len(operands) == 2 {
			target, sources = operands[1], operands[:1]
		}
	}
	path, copied := cmd.Path(target), g.bundle(cmd, sources...)
	if isFolder(path) && len(sources) == 1 {
		path = filepath.Join(path, filepath.Base(sources[0].Text))
	}
	if copied != nil && path != "" {
		g.copies[path] = copied
	}
}
