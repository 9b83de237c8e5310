package content

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

const packGuide = "AGENTS.md: this source is a pack, so the file is taken for its guide to contributors." +
	" If it holds your rules, put an empty playbook.toml beside it"

// A joiner makes one text of the layers of rules, with their imports inlined.
// Each file goes in once, which also ends a cycle.
type joiner struct {
	*Playbook
	root string          // the repo's resolved path
	seen map[string]bool // by resolved path
	out  strings.Builder
	// blocks and spans follow the joined text as a harness will read it.
	blocks markdown.Scanner
	spans  markdown.Spans
}

func newJoiner(p *Playbook) *joiner {
	return &joiner{Playbook: p, root: fsutil.Real(p.Dir), seen: map[string]bool{}}
}

func (p *Playbook) loadRules() error {
	layers, err := p.readLayers(rulesFile)
	if err != nil {
		return err
	}
	j := newJoiner(p)
	var parts []string
	for _, l := range layers {
		text, err := j.join(l)
		if err := p.reportOrStop(err); err != nil {
			return err
		}
		if text == "" {
			continue
		}
		parts = append(parts, text)
		p.Rules = strings.Join(parts, "\n\n") + "\n"
		if !l.private {
			p.SharedRules = p.Rules
		}
	}
	return nil
}

// RulesFiles lists the files of the repo that the rules of any layer are made of, from the top and with slashes.
func (p *Playbook) RulesFiles() (files []string) {
	// The text and its problems are thrown away, so git need not be asked what is private.
	quiet := p.withoutGit()
	quiet.input.Report = func(error) {}
	j := newJoiner(quiet)
	for _, l := range p.everyLayer(rulesFile) {
		_, _ = j.join(l)
	}
	for path := range j.seen {
		if inRepo, inside := fsutil.Within(j.root, path); inside {
			files = append(files, filepath.ToSlash(inRepo))
		}
	}
	slices.Sort(files)
	return files
}

// join returns the text of the next layer.
func (j *joiner) join(l layer) (string, error) {
	if j.input.NoRules && l.name == rulesFile {
		j.warn(packGuide)
		return "", nil
	}
	j.out.Reset()
	j.blocks.Next("") // the empty line between two layers
	err := j.inline(l.path(), l.text, l.private)
	return strings.TrimLeft(strings.TrimRight(j.out.String(), " \t\n"), "\n"), err
}

func (j *joiner) inline(path string, text []byte, private bool) error {
	if j.seen[fsutil.Real(path)] {
		return nil
	}
	j.seen[fsutil.Real(path)] = true
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if err := checkEncoding(text); err != nil {
		return fault.From(err).In(path)
	}
	body := withoutFrontmatter(text)
	line := sourceLine{path: path, private: private}
	line.number = bytes.Count(text[:len(text)-len(body)], []byte("\n"))
	var fences markdown.Fences
	for raw := range strings.Lines(strings.TrimRight(string(body), "\n")) {
		line.number++
		line.text = strings.TrimSuffix(raw, "\n")
		line.inCode = fences.Next(line.text)
		imported, err := j.follow(line)
		if err := j.reportOrStop(line.blame(err)); err != nil {
			return err
		}
		if !imported {
			j.write(line)
		}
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

// sourceLine is a line of a rules file on its way into the joined text.
type sourceLine struct {
	text, path string
	number     int
	inCode     bool // as its author means it
	private    bool
}

// blame places a failure at the line, unless it lies in an imported file.
func (l sourceLine) blame(err error) error {
	if err == nil || fault.From(err).File != "" {
		return err
	}
	return fault.From(err).In(l.path).At(l.number, 0)
}

// withoutFrontmatter drops a header, which describes its own file and would be noise in the middle of another.
// Of prose that opens with a horizontal rule only that line goes, lest a harness take the prose for a header.
func withoutFrontmatter(text []byte) []byte {
	top := bytes.TrimLeft(text, "\n")
	_, body, found := markdown.SplitFrontmatter(top)
	if !found {
		return text
	}
	if !markdown.HasFrontmatter(top) {
		_, body, _ = bytes.Cut(top, []byte("\n"))
	}
	return body
}

// follow inlines the file that a line names, if the line is an import and nothing else.
func (j *joiner) follow(line sourceLine) (imported bool, err error) {
	if line.inCode || strings.HasPrefix(line.text, "    ") {
		return false, nil
	}
	imports := markdown.ImportsIn(strings.TrimSpace(line.text))
	if len(imports) != 1 || !imports[0].Alone {
		return false, nil
	}
	name := imports[0].Name
	path := j.importedPath(imports[0], line.path)
	if !line.private {
		if err := j.checkImport(name, fsutil.Real(path)); err != nil {
			return false, err
		}
	}
	t, file := j.treeOf(path)
	if info, err := fs.Stat(t.files, file); err != nil || !info.Mode().IsRegular() {
		if strings.EqualFold(filepath.Ext(name), ".md") {
			return false, fault.New("imports %s, which does not exist", name).
				Try("Correct the path, or put the line in backticks to keep it as text.")
		}
		return false, nil // It is something like @team.
	}
	text, err := t.text(file)
	if err != nil {
		return false, err
	}
	return true, j.inline(path, text, line.private)
}

// importedPath looks for a relative path beside the importing file, and failing that at the top of the repo.
func (j *joiner) importedPath(found markdown.Import, from string) string {
	if filepath.IsAbs(found.Name) || strings.HasPrefix(found.Name, "~/") {
		return found.Path(from, j.input.Home)
	}
	beside := filepath.Join(filepath.Dir(from), found.Name)
	atTop := j.tree.path(found.Name)
	if !j.exists(beside) && filepath.IsLocal(found.Name) && j.exists(atTop) {
		return atTop
	}
	return beside
}

// treeOf finds a path in the repo, or else on disk, since an overlay may import any file.
func (j *joiner) treeOf(path string) (t tree, name string) {
	if inRepo, inside := fsutil.Within(j.Dir, path); inside {
		return j.tree, filepath.ToSlash(inRepo)
	}
	return treeAround(path)
}

func (j *joiner) exists(path string) bool {
	t, name := j.treeOf(path)
	return t.exists(name)
}

// checkImport keeps a shared layer from importing what only this user has.
func (j *joiner) checkImport(name, resolved string) error {
	const hint = "Only an overlay may do that: move the line to profiles/NAME.local.md, " +
		"or put it in backticks to keep it as text."
	inRepo, inside := fsutil.Within(j.root, resolved)
	if !inside {
		return fault.New("imports %s, which is outside the repo", name).Try(hint)
	}
	inRepo = filepath.ToSlash(inRepo)
	// Where git cannot answer, the user still gets their rules. Nobody else does: see CheckShared.
	ignored := j.tree.exists(inRepo) && j.IsKnownPrivate(inRepo)
	if ignored || strings.HasSuffix(fsutil.Stem(resolved), overlaySuffix) || strings.HasPrefix(inRepo, ".git/") {
		return fault.New("imports %s, which is private or git-ignored", name).Try(hint)
	}
	return nil
}
