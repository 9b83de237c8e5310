package compose

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"playbook/hooks/repo"
	"playbook/internal/disk"
	"playbook/internal/fault"
	"playbook/internal/frontmatter"
	"playbook/internal/machine"
)

// mention matches a code span, which is skipped, or an @path that leaves its folder or looks like a file.
var mention = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]*`|(?:^|[\\s*_(\\[>])@(?:~/|/|[^\\s`]*\\.\\./|[\\pL\\d_./-]*\\.\\pL)[^\\s`*)\\]]*")
})

// joiner inlines imports. Each file goes in once, which also ends a cycle.
type joiner struct {
	Input
	root string
	seen map[string]bool
	out  strings.Builder
	warn func(format string, args ...any)
}

func (p *Playbook) loadRules(in Input) error {
	layers, err := p.readLayers(in, "AGENTS.md", ".md")
	if err != nil {
		return err
	}
	j := &joiner{Input: in, root: disk.Real(in.Dir), seen: map[string]bool{}, warn: p.warn}
	var parts []string
	for _, layer := range layers {
		j.out.Reset()
		if err := j.inline(layer.path, layer.text, layer.private); in.stopAt(err) != nil {
			return err
		}
		if text := strings.Trim(strings.TrimRight(j.out.String(), " \t\n"), "\n"); text != "" {
			parts = append(parts, text)
			if p.Rules = strings.Join(parts, "\n\n") + "\n"; !layer.private {
				p.SharedRules = p.Rules
			}
		}
	}
	return nil
}

func (j *joiner) inline(path string, text []byte, private bool) error {
	if j.seen[disk.Real(path)] {
		return nil
	}
	j.seen[disk.Real(path)] = true
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if err := checkEncoding(path, text); err != nil {
		return err
	}
	body := withoutFrontmatter(text)
	number, fence := strings.Count(string(text[:len(text)-len(body)]), "\n"), ""
	for line := range strings.Lines(strings.TrimRight(string(body), "\n")) {
		number++
		line = strings.TrimSuffix(line, "\n")
		if fence = FenceAfter(fence, line); fence == "" && strings.Contains(line, "@") {
			imported, err := j.follow(path, line, private)
			if failure := fault.From(err); err != nil && failure.File == "" {
				err = failure.In(path).At(number, 0)
			}
			if j.stopAt(err) != nil {
				return err
			} else if imported {
				continue
			} else if !private {
				line = j.defuse(path, number, line)
			}
		}
		j.out.WriteString(line + "\n")
	}
	if fence != "" {
		j.out.WriteString(fence + "\n")
	}
	if j.out.Len() > MaxTextSize {
		return tooLarge(path, MaxTextSize)
	}
	return nil
}

// withoutFrontmatter drops a header, which describes its own file and would be noise in the middle of another.
// Of prose that opens with a horizontal rule only that line goes, lest a harness take the prose for a header.
func withoutFrontmatter(text []byte) []byte {
	top := bytes.TrimLeft(text, "\n")
	_, body, found := frontmatter.Split(top)
	if !found {
		return text
	} else if !frontmatter.Starts(top) {
		_, body, _ = bytes.Cut(top, []byte("\n"))
	}
	return body
}

// FenceAfter returns the code fence that is open after a line, or "".
func FenceAfter(open, line string) string {
	text := strings.TrimSpace(line)
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return open
	}
	rest := strings.TrimLeft(text, text[:1])
	switch run := text[:len(text)-len(rest)]; {
	case open == "" && (run[0] != '`' || !strings.Contains(rest, "`")):
		return run
	case open != "" && rest == "" && strings.HasPrefix(run, open):
		return ""
	}
	return open
}

// defuse puts an @path in a code span. A harness would take it for an import of one of the user's files.
func (j *joiner) defuse(from string, number int, line string) string {
	return mention().ReplaceAllStringFunc(line, func(match string) string {
		if match[0] == '`' {
			return match
		}
		before, path, _ := strings.Cut(match, "@")
		name := strings.TrimRight(path, ".,;:!?")
		if filepath.IsLocal(name) && disk.Exists(filepath.Join(filepath.Dir(from), name)) {
			j.warn("%s:%d: @%s is not inlined, since it shares its line with other text", from, number, name)
		}
		return before + "`@" + name + "`" + path[len(name):]
	})
}

// follow inlines the file that a line names, if it is an import.
func (j *joiner) follow(from, line string, private bool) (imported bool, err error) {
	name, isImport := strings.CutPrefix(strings.TrimSpace(line), "@")
	if !isImport || name == "" || strings.HasPrefix(line, "    ") || strings.ContainsAny(strings.ReplaceAll(name, `\ `, ""), " \t") {
		return false, nil
	}
	name = strings.ReplaceAll(name, `\ `, " ")
	path := filepath.Join(filepath.Dir(from), name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		path = filepath.Join(j.Home, rest)
	} else if filepath.IsAbs(name) {
		path = name
	} else if fromRoot := filepath.Join(j.Dir, name); !disk.Exists(path) && filepath.IsLocal(name) && disk.Exists(fromRoot) {
		path = fromRoot
	}
	if !private {
		if err := j.checkShared(name, disk.Real(path)); err != nil {
			return false, err
		}
	}
	if node, _ := disk.Stat(disk.Real(path)); node.Type != disk.File {
		if strings.EqualFold(filepath.Ext(name), ".md") {
			return false, fault.New("imports %s, which does not exist", name).Try("Correct the path, or put the line in backticks to keep it as text.")
		}
		return false, nil
	}
	text, err := ReadText(path)
	if err != nil {
		return false, err
	}
	return true, j.inline(path, text, private)
}

func (j *joiner) checkShared(name, path string) error {
	const hint = "Only an overlay may do that: move the line to profiles/NAME.local.md, or put it in backticks to keep it as text."
	inRepo, inside := machine.Within(j.root, path)
	if !inside {
		return fault.New("imports %s, which is outside the repo", name).Try(hint)
	}
	private := strings.HasSuffix(stem(path), ".local") || strings.HasPrefix(filepath.ToSlash(inRepo), ".git/")
	if _, inGit := repo.Find(j.root); !private && inGit && j.Checkout && disk.Exists(path) {
		_, err := repo.Git(j.root, "check-ignore", "-q", "--", inRepo)
		private = err == nil
	}
	if private {
		return fault.New("imports %s, which is private or git-ignored", name).Try(hint)
	}
	return nil
}
