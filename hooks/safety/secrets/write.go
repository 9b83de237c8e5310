package secrets

import (
	"cmp"
	"path/filepath"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
	"playbook/internal/credential"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

const markFixture = "If it is a made-up value for a test, put a `secret-ok` comment on its line."

func (g *guard) checkEdits() *hooks.Verdict {
	for _, edit := range g.call.Edits {
		path := cmp.Or(edit.MovedTo, edit.Path)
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
	before = before[max(0, len(before)-reach):]
	if lines := strings.SplitAfter(before, "\n"); len(lines) > 2 {
		before = strings.Join(lines[len(lines)-2:], "")
	}
	if strings.HasSuffix(old, "\n") {
		return before, ""
	}
	after, _, _ = strings.Cut(after[:min(len(after), reach)], "\n")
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
			verdict := judge.Deny("credential-in-code", "Stopped writing a credential (%s) into %.200s, from where it"+
				" would be committed and shared. Read it from an environment variable or a git-ignored .env file"+
				" instead. "+markFixture, match.Kind, path)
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
	isPatch := cmd.Is("patch") || cmd.Is("git") && cmd.HasArgs("apply")
	if isPatch && cmd.Out.Sink != shell.ToFile {
		scanner := diffScanner{guard: g, root: cmd.Dir}
		_, _ = scanner.Write([]byte(cmd.Stdin().Text + "\n"))
		return scanner.result().verdict("patch", "Take it out of the patch")
	}
	files, text := writtenBy(cmd, out != nil)
	for _, file := range files {
		path := cmp.Or(cmd.Path(file), file.Text)
		if strings.HasPrefix(path, "/dev/") {
			continue
		}
		if verdict := g.checkText(path, "", text); verdict != nil {
			return verdict
		}
		g.written[path] += text
		if out == nil {
			continue
		}
		g.copies[path] = out
		if isCode(path) && !g.isAllowed(path) && !isIgnored(path) {
			return judge.Deny("credential-in-code", "Stopped writing a secret's value into %.200s, from where it would"+
				" be committed and shared. Have the code read it from the environment when it runs.", path)
		}
	}
	return nil
}

// writtenBy returns the files that a command writes, and the text that may go into them.
func writtenBy(cmd *shell.Command, printsSecret bool) (files []shell.Word, text string) {
	switch {
	case cmd.Is("sed perl") && shell.ParseFlags(cmd.Args, "-e --expression").Has("-i --in-place"):
		files = cmd.Changes()
		return files[max(0, len(files)-1):], shell.Joined(cmd.Args, "\n")
	case cmd.Is("tee"):
		return cmd.Changes(), cmd.Stdin().Text
	case cmd.Out.Sink == shell.ToFile && (cmd.Code == nil || printsSecret):
		return []shell.Word{cmd.Out.File}, cmd.Stdout().Text
	case cmd.Code == nil:
		return nil, ""
	}
	for _, effect := range cmd.Code.Effects() {
		if effect.Args[0] == "tee" {
			files = append(files, shell.Word{Text: effect.Args[len(effect.Args)-1]})
		}
	}
	return files, cmd.Runs.Text
}

func isCode(path string) bool {
	const extensions = `.js .jsx .mjs .ts .tsx .py .go .rb .rs .java .kt .swift .php .c .h .cpp .cs .sh
		.html .md .example`
	_, inRepo := git.Find(path)
	return inRepo && shell.Among(filepath.Ext(path), extensions)
}
