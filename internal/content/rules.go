package content

import (
	"bytes"
	"path/filepath"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

const packGuide = "AGENTS.md: this source is a pack, so the file is taken for its guide to contributors." +
	" If it holds your rules, put an empty playbook.toml beside it"

// joiner inlines imports. Each file goes in once, which also ends a cycle.
type joiner struct {
	Input
	root     string
	seen     map[string]bool
	out      strings.Builder
	playbook *Playbook
	// blocks and spans follow the joined text as a harness will read it.
	blocks markdown.Scanner
	spans  markdown.Spans
}

func (p *Playbook) loadRules(in Input) error {
	layers, err := p.readLayers(in, "AGENTS.md", ".md")
	if err != nil {
		return err
	}
	j := &joiner{Input: in, root: fsutil.Real(in.Dir), seen: map[string]bool{}, playbook: p}
	var parts []string
	for _, layer := range layers {
		if j.isPackGuide(layer) {
			p.warn(packGuide)
			continue
		}
		j.out.Reset()
		j.blocks.Next("") // the empty line between two layers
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

func (j *joiner) isPackGuide(l layer) bool {
	return j.NoRules && l.path == filepath.Join(j.Dir, "AGENTS.md")
}

func (j *joiner) inline(path string, text []byte, private bool) error {
	if j.seen[fsutil.Real(path)] {
		return nil
	}
	j.seen[fsutil.Real(path)] = true
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if err := checkEncoding(path, text); err != nil {
		return err
	}
	body := withoutFrontmatter(text)
	number := bytes.Count(text[:len(text)-len(body)], []byte("\n"))
	var fences markdown.Fences
	for line := range strings.Lines(strings.TrimRight(string(body), "\n")) {
		number++
		line = strings.TrimSuffix(line, "\n")
		inCode := fences.Next(line)
		if !inCode && strings.Contains(line, "@") {
			imported, err := j.follow(path, line, private)
			if failure := fault.From(err); err != nil && failure.File == "" {
				err = failure.In(path).At(number, 0)
			}
			if j.stopAt(err) != nil {
				return err
			} else if imported {
				continue
			}
		}
		j.write(sourceLine{text: line, path: path, number: number, inCode: inCode, private: private})
	}
	// A fence that stays open would swallow what follows.
	if closer := j.blocks.Closer(); closer != "" {
		j.write(sourceLine{text: closer, inCode: true})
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
	_, body, found := markdown.SplitFrontmatter(top)
	if !found {
		return text
	} else if !markdown.HasFrontmatter(top) {
		_, body, _ = bytes.Cut(top, []byte("\n"))
	}
	return body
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
	} else if fromRoot := filepath.Join(j.Dir, name); !fsutil.Exists(path) && filepath.IsLocal(name) && fsutil.Exists(fromRoot) {
		path = fromRoot
	}
	if !private {
		if err := j.checkShared(name, fsutil.Real(path)); err != nil {
			return false, err
		}
	}
	if node, _ := fsutil.Stat(fsutil.Real(path)); node.Type != fsutil.File {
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
	inRepo, inside := fsutil.Within(j.root, path)
	if !inside {
		return fault.New("imports %s, which is outside the repo", name).Try(hint)
	}
	// Where git cannot answer, the user still gets their rules. Nobody else does: see CheckShared.
	ignored := fsutil.Exists(path) && j.playbook.KnownPrivate(inRepo)
	if ignored || strings.HasSuffix(stem(path), ".local") || strings.HasPrefix(filepath.ToSlash(inRepo), ".git/") {
		return fault.New("imports %s, which is private or git-ignored", name).Try(hint)
	}
	return nil
}
