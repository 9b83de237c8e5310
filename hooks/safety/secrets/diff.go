package secrets

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
	"playbook/internal/credential"
	"playbook/internal/git"
)

// finding is a secret in a change.
type finding struct {
	path string
	what string // such as "a credential (GitHub token, line 3) in src/a.js"
}

func (f *finding) verdict(action, remedy string) *hooks.Verdict {
	if f == nil {
		return nil
	}
	verdict := judge.Deny("secret-in-"+action, "Stopped a %s that holds %.300s: once shared, a secret has to be"+
		" revoked. %s, and keep secrets in a git-ignored file. "+markFixture, action, f.what, remedy)
	verdict.File = f.path
	return verdict
}

// newFile returns a finding if the file's name alone rules out committing it.
// Projects do commit env files of harmless defaults, so those are judged by their content.
func (g *guard) newFile(path string) *finding {
	holdsDefaults := shell.Among(filepath.Base(path), ".env.development .env.dev .env.test .env.testing .env.ci")
	if !g.isSecret(path) || holdsDefaults || isSettingsFile(path) {
		return nil
	}
	return &finding{path, "the secret file " + path}
}

func credentialIn(path, kind string, line int) *finding {
	return &finding{path, fmt.Sprintf("a credential (%s, line %d) in %s", kind, line, path)}
}

var errFound = errors.New("found a secret")

// diffScanner looks for secrets in what a unified diff adds, as the diff streams in.
type diffScanner struct {
	guard *guard
	root  string
	found *finding

	partial   []byte // a line whose end has not come yet
	previous  byte   // the first byte of the line before
	isNew     bool
	path      string
	text      bytes.Buffer // the hunk's new side
	added     []bool       // for each of its lines
	firstLine int
}

const maxChunk = 1 << 20

// Write implements io.Writer. It fails at the first finding, which ends the command that feeds it.
func (s *diffScanner) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		s.partial = append(s.partial, line...)
		if line[len(line)-1] == '\n' || len(s.partial) > maxChunk {
			s.line(s.partial)
			s.partial = s.partial[:0]
			if line[len(line)-1] != '\n' {
				s.partial = append(s.partial, s.previous)
			}
		}
		if s.found != nil {
			return 0, errFound
		}
	}
	return len(data), nil
}

func (s *diffScanner) line(line []byte) {
	switch {
	case bytes.HasPrefix(line, []byte("diff ")):
		s.flush()
		s.isNew = false
	case bytes.HasPrefix(line, []byte("new file mode")):
		s.isNew = true
	case bytes.HasPrefix(line, []byte("rename to ")):
		s.isNew = true
		s.startFile(string(line[len("rename to "):]))
	case bytes.HasPrefix(line, []byte("Binary files /dev/null and b/")):
		s.startFile(strings.TrimSuffix(string(line[len("Binary files /dev/null and b/"):]), " differ\n"))
	case bytes.HasPrefix(line, []byte("+++ ")) && s.previous == '-':
		s.startFile(strings.TrimPrefix(strings.TrimPrefix(string(line[len("+++ "):]), `"`), "b/"))
	case bytes.HasPrefix(line, []byte("@@ ")):
		s.flush()
		_, position, _ := bytes.Cut(line, []byte("+"))
		_, _ = fmt.Sscanf(string(position), "%d", &s.firstLine)
	case line[0] == '+' || line[0] == ' ':
		s.text.Write(line[1:])
		s.added = append(s.added, line[0] == '+')
		if s.text.Len() > maxChunk {
			s.flush()
		}
	}
	s.previous = line[0]
}

func (s *diffScanner) startFile(name string) {
	s.flush()
	s.path = filepath.Join(s.root, strings.TrimRight(name, "\"\t\r\n"))
	if s.isNew && s.found == nil {
		s.found = s.guard.newFile(s.path)
	}
}

func (s *diffScanner) flush() {
	for _, match := range credential.Find(s.text.String()) {
		if s.found == nil && s.added[match.Line-1] && !s.guard.isAllowed(s.path) {
			s.found = credentialIn(s.path, match.Kind, s.firstLine+match.Line-1)
		}
	}
	s.text.Reset()
	s.firstLine += len(s.added)
	s.added = s.added[:0]
}

func (s *diffScanner) result() *finding {
	s.flush()
	return s.found
}

// scan runs a git command that prints a diff, and returns the first secret that the diff adds.
func (g *guard) scan(root string, args []string) (*finding, error) {
	scanner := diffScanner{guard: g, root: root}
	err := git.Stream(root, &scanner, slices.Insert(args, 1, "--unified=1", "--src-prefix=a/", "--dst-prefix=b/")...)
	return scanner.result(), err
}
