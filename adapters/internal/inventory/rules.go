// Package inventory reads what the user has put in a harness, for init and take-over. Each function adds one kind of
// thing to a harness.Inventory, and finds it by the same row of package target that installs that kind.
package inventory

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/credential"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/markdown"
)

const holdsCredential = "it holds a credential"

// Rules adds the user's text in a file that installers write to as well. A line with a credential stays.
func Rules(v *harness.Inventory, file target.Path) error {
	path := file.At(v.Location)
	if !v.Wants(path) {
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
		v.Add(claim.Rules, "rules", harness.UserItem{Path: path, WhyNotCopied: "the file is not UTF-8"})
		return nil
	}
	var skipped []edit.Span
	for _, e := range v.Leftovers {
		if e.Kind == claim.Block && fsutil.SamePlace(e.Path, path) {
			skipped = append(skipped, edit.Span{Start: e.Offset, End: e.Offset + len(e.Text)})
		}
	}
	for _, secret := range credential.FindInPersonalFile(string(text)) {
		span := edit.Span{Start: secret.Start, End: secret.End}
		skipped = append(skipped, span)
		if overlapsAny(span, lines) {
			line := harness.UserItem{Path: path, WhyNotCopied: holdsCredential + ": " + secret.Kind}
			v.Add(claim.Rules, fmt.Sprintf("line %d", secret.Line), line)
		}
	}
	lines = slices.DeleteFunc(lines, func(line edit.Span) bool { return overlapsAny(line, skipped) })

	b := harness.UserItem{Path: path}
	slot := claim.Slot{Kind: claim.Block, Path: path}
	for _, span := range joinAdjacent(lines) {
		if passage := string(text[span.Start:span.End]); strings.TrimSpace(passage) != "" {
			b.SetAside = append(b.SetAside, claim.SetAside{Slot: slot, Text: passage, Offset: span.Start})
			b.Text += passage
		}
	}
	addRules(v, b)
	return nil
}

func overlapsAny(a edit.Span, others []edit.Span) bool {
	return slices.ContainsFunc(others, func(b edit.Span) bool { return a.Start < b.End && b.Start < a.End })
}

func joinAdjacent(spans []edit.Span) (joined []edit.Span) {
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && joined[last].End == span.Start {
			joined[last].End = span.End
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// RuleFiles adds each Markdown file under a folder. One whose frontmatter has the key limit applies only at times,
// and stays.
func RuleFiles(v *harness.Inventory, dir target.Path, limit string) {
	for _, path := range target.FilesUnder(dir.At(v.Location), ".md") {
		if !isUsers(v, path) {
			continue
		}
		text, err := content.ReadText(path)
		if err == nil && !utf8.Valid(text) {
			err = errors.New("the file cannot be read as text")
		}
		if err != nil {
			v.Add(claim.Rules, "rules", harness.UserItem{Path: path, WhyNotCopied: fault.From(err).Err.Error()})
			continue
		}
		b := harness.UserItem{Path: path, Text: string(text), SetAside: whole(path), InstalledElsewhere: true}
		var header map[string]any
		_, _ = markdown.DecodeFrontmatter(text, &header) // A broken header sets no limit.
		if header[limit] != nil {
			b.WhyNotCopied = "they apply only to some " + limit
		} else {
			b.WhyNotCopied = content.Secrets(filepath.Base(path), fsutil.NewFile(text, 0))
		}
		addRules(v, b)
	}
}

func addRules(v *harness.Inventory, b harness.UserItem) {
	_, body, _ := markdown.SplitFrontmatter(fsutil.Text([]byte(b.Text)))
	b.Text = strings.Trim(string(body), "\n")
	if words := strings.Fields(b.Text); len(words) > 0 {
		b.Digest = fsutil.Hash([]byte(strings.Join(words, " ")))
		v.Add(claim.Rules, "rules", b)
	}
}
