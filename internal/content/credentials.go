package content

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

const removeCredential = "Take it out, or mark a harmless example with secret-ok on its line."

// WithholdCredentials readies the playbook for a project or a plugin, which others get.
// An item that holds a credential is taken out and named by Skipped. One in the rules or [guards] is an error.
func (p *Playbook) WithholdCredentials() error {
	if err := p.checkRulesText(); err != nil {
		return err
	}
	if err := p.checkGuardSettings(); err != nil {
		return err
	}
	for _, kind := range Kinds() {
		if !kind.Copied && kind.Table == "" {
			continue
		}
		for _, item := range p.itemsOf(kind) {
			if p.withholdItem(item) {
				kind.remove(p, item.Name)
			}
		}
	}
	p.Permissions.Allow = p.withholdPermissions("allow", p.Permissions.Allow)
	p.Permissions.Ask = p.withholdPermissions("ask", p.Permissions.Ask)
	p.Permissions.Deny = p.withholdPermissions("deny", p.Permissions.Deny)
	return nil
}

func (p *Playbook) withholdItem(item Item) bool {
	label := item.Kind.Noun + " " + item.Name
	if !item.Kind.Copied {
		blame := func(failure *fault.Error) *fault.Error {
			return p.Blame(failure, item.Kind.Table, item.Name, item.scannedField)
		}
		return p.withholdSetting(label, item.textToScan, blame)
	}
	node, _ := p.Copy(item.Path) // What cannot be copied is reported when a harness wants it.
	failure := findCredential(item.Path, node, credential.FindInFile)
	if failure != nil {
		p.withheld = append(p.withheld, fmt.Sprintf("%s: %s. %s", label, describeCredential(failure), failure.Hint))
	}
	return failure != nil
}

// withholdSetting reports whether text holds a credential. blame finds the setting in its layer.
func (p *Playbook) withholdSetting(label, text string, blame func(*fault.Error) *fault.Error) bool {
	found := credential.FindInSetting(text)
	if found == nil {
		return false
	}
	failure := blame(holdsCredential(found[0]))
	failure.File = filepath.ToSlash(p.Shorten(failure.File))
	note := fmt.Sprintf("%s: %s. Let each user's shell or overlay supply it.", label, describeCredential(failure))
	p.withheld = append(p.withheld, note)
	return true
}

func (p *Playbook) withholdPermissions(decision string, rules []string) []string {
	return slices.DeleteFunc(rules, func(rule string) bool {
		label := decision + " rule " + credential.Hide(rule, credential.FindInSetting(rule))
		return p.withholdSetting(label, rule, func(failure *fault.Error) *fault.Error {
			return p.blameElement(failure, rule, "permissions", decision)
		})
	})
}

// checkGuardSettings looks at [guards], which can hold commands.
func (p *Playbook) checkGuardSettings() error {
	for _, key := range p.merged.Keys() {
		if !strings.HasPrefix(key, "guards"+delimiter) {
			continue
		}
		if found := credential.FindInSetting(fmt.Sprint(p.merged.Get(key))); found != nil {
			failure := holdsCredential(found[0]).Try("Take it out, and let the command read it from a variable.")
			return p.Blame(failure, strings.Split(key, delimiter)...)
		}
	}
	return nil
}

func (p *Playbook) checkRulesText() error {
	found := credential.FindInFile(rulesFile, p.SharedRules)
	if found == nil {
		return nil
	}
	file, line := p.findInRules(p.SharedRules[found[0].Start:found[0].End])
	return holdsCredential(found[0]).In(p.tree.path(file)).At(line, 0).
		Try("Move the line to a private overlay, or mark a harmless example with secret-ok on its line.")
}

// findInRules finds the file that a secret of the composed rules came from, which may be any import.
func (p *Playbook) findInRules(secret string) (file string, line int) {
	for _, file := range p.RulesFiles() {
		text, _ := p.tree.text(file) // It has been read before.
		if p.MayBePrivate(file) {
			continue
		}
		for _, match := range credential.FindInFile(rulesFile, string(text)) {
			if string(text[match.Start:match.End]) == secret {
				return file, match.Line
			}
		}
	}
	return "", 0
}

// findCredential places the first credential in the text of a file or folder, or returns nil.
func findCredential(name string, node fsutil.Node, find func(name, text string) []credential.Match) *fault.Error {
	var failure *fault.Error
	node.Walk(name, func(name string, leaf fsutil.Node) {
		if failure != nil {
			return
		}
		text := fsutil.Text(leaf.Content)
		if bytes.Contains(text, []byte{0}) {
			return
		}
		if found := find(name, string(text)); found != nil {
			failure = holdsCredential(found[0]).In(name).At(found[0].Line, 0).Try(removeCredential)
		}
	})
	return failure
}

func holdsCredential(match credential.Match) *fault.Error {
	return fault.New("holds a credential: %s", match.Kind)
}

func describeCredential(failure *fault.Error) string {
	return fmt.Sprintf("%s:%d %s", failure.File, failure.Line, failure.Err)
}
