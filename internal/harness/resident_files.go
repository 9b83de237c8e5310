package harness

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/credential"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// Rules adds the user's text in a file that installers write to as well. A line with a credential stays.
func (v *Inventory) Rules(path string) error {
	if !v.wants(path) {
		return nil
	}
	text, err := fsutil.ReadFile(path)
	if err != nil {
		return err
	}
	lines, err := edit.OwnLines(text)
	if err != nil {
		return fault.From(err).In(path)
	}
	if !utf8.Valid(text) {
		v.add(claim.Rules, "rules", Belonging{Path: path, Stays: "the file is not UTF-8"})
		return nil
	}
	var skipped []edit.Span
	for _, e := range v.Foreign {
		if e.Kind == claim.Block && fsutil.Real(e.Path) == fsutil.Real(path) {
			skipped = append(skipped, edit.Span{Start: e.Offset, End: e.Offset + len(e.Text)})
		}
	}
	for _, secret := range credential.FindInPersonalFile(string(text)) {
		span := edit.Span{Start: secret.Start, End: secret.End}
		if skipped = append(skipped, span); slices.ContainsFunc(lines, overlapping(span)) {
			v.add(claim.Rules, fmt.Sprintf("line %d", secret.Line), Belonging{Path: path, Stays: holdsCredential + ": " + secret.Kind})
		}
	}
	lines = slices.DeleteFunc(lines, func(line edit.Span) bool { return slices.ContainsFunc(skipped, overlapping(line)) })
	b := Belonging{Path: path}
	for first := 0; first < len(lines); {
		last := first
		for last+1 < len(lines) && lines[last+1].Start == lines[last].End {
			last++
		}
		if run := string(text[lines[first].Start:lines[last].End]); strings.TrimSpace(run) != "" {
			b.Lift = append(b.Lift, claim.Eviction{Slot: claim.Slot{Kind: claim.Block, Path: path}, Text: run, Offset: lines[first].Start})
			b.Text += run
		}
		first = last + 1
	}
	v.addRules(b)
	return nil
}

func overlapping(a edit.Span) func(edit.Span) bool {
	return func(b edit.Span) bool { return a.Start < b.End && b.Start < a.End }
}

func (v *Inventory) addRules(b Belonging) {
	_, body, _ := markdown.SplitFrontmatter([]byte(strings.ReplaceAll(b.Text, "\r\n", "\n")))
	if b.Text = strings.Trim(string(body), "\n"); strings.TrimSpace(b.Text) != "" {
		b.Digest = fsutil.Hash([]byte(strings.Join(strings.Fields(b.Text), " ")))
		v.add(claim.Rules, "rules", b)
	}
}

// RuleFiles adds each Markdown file under dir. One whose frontmatter has the key limit applies only at times, and stays.
func (v *Inventory) RuleFiles(dir, limit string) {
	for _, path := range v.filesUnder(dir, ".md") {
		text, err := content.ReadText(path)
		b := Belonging{Path: path, Text: string(text), Lift: whole(path), Vacates: true}
		var header map[string]any
		_, _ = markdown.DecodeFrontmatter(text, &header) // A broken header sets no limit.
		switch {
		case err != nil:
			v.add(claim.Rules, "rules", Belonging{Path: path, Stays: fault.From(err).Err.Error()})
			continue
		case !utf8.Valid(text):
			v.add(claim.Rules, "rules", Belonging{Path: path, Stays: "the file cannot be read as text"})
			continue
		case header[limit] != nil:
			b.Stays = "they apply only to some " + limit
		default:
			b.Stays = content.Secrets(filepath.Base(path), fsutil.NewFile(text, 0))
		}
		v.addRules(b)
	}
}

func whole(path string) []claim.Eviction {
	return []claim.Eviction{{Slot: claim.Slot{Kind: claim.Entry, Path: path}}}
}

// filesUnder lists the user's files with an extension. What the harness cannot read it does not load either.
func (v *Inventory) filesUnder(dir, extension string) (paths []string) {
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == extension && v.usersEntry(path) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (v *Inventory) usersEntry(path string) bool {
	target, _ := os.Readlink(path)
	if _, ours := fsutil.Within(string(v.Machine.Own), target); ours || !v.wants(path) || strings.HasPrefix(filepath.Base(path), ".") || !fsutil.Exists(path) {
		return false
	}
	node, _ := fsutil.Load(path) // One that cannot be read is reported as the user's.
	return !v.installed(claim.Slot{Kind: claim.Entry, Path: path}, node.Fingerprint())
}

// Skills adds each folder in dir that has a SKILL.md. playbook installs the harness's skills in installDir.
func (v *Inventory) Skills(dir, installDir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !fsutil.Exists(filepath.Join(path, "SKILL.md")) || !v.usersEntry(path) {
			continue
		}
		b := Belonging{Path: path, Name: entry.Name(), Lift: whole(path), Vacates: dir != installDir}
		b.Node, b.Stays = content.Portable(path)
		b.Digest = b.Node.Fingerprint()
		v.add(claim.Skills, "skill "+b.Name, b)
	}
}

// Agents adds each subagent of a folder. read gives one as a rules repo would hold it, or says why it cannot.
func (v *Inventory) Agents(folder AgentFolder, read func(path string, text []byte) (agent content.Agent, markdown []byte, stays string)) {
	for _, path := range v.filesUnder(folder.Dir, folder.Extension) {
		name := strings.TrimSuffix(filepath.Base(path), folder.Extension)
		text, err := content.ReadText(path) // It has to fit a rules repo.
		if err != nil {
			v.add(claim.Agents, "subagent "+name, Belonging{Path: path, Name: name, Stays: fault.From(err).Err.Error()})
			continue
		}
		agent, markdown, stays := read(path, text)
		if agent.Name == "" {
			continue // The harness passes over it too.
		}
		b := Belonging{Path: path, Name: name, Lift: whole(path), Stays: stays}
		b.Vacates = filepath.Dir(path) != folder.Dir
		b.Node, b.Text = fsutil.NewFile(markdown, 0o666), fsutil.Hash(edit.Encode([]any{agent.Description, agent.Body, agent.ReadOnly()}))
		b.Digest = b.Node.Fingerprint()
		if stays == "" {
			_, b.Stays = content.Portable(path)
		}
		v.add(claim.Agents, "subagent "+agent.Name, b)
	}
}
