package laws

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"playbook/golden/rig/tree"
)

// parse reads a document with a parser that playbook's editors do not use.
func parse(extension, text string) map[string]any {
	document := map[string]any{}
	if text = strings.TrimPrefix(text, "\ufeff"); extension == ".toml" {
		tree.Must(toml.Unmarshal([]byte(text), &document))
	} else if strings.TrimSpace(text) != "" {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		tree.Must(decoder.Decode(&document))
	}
	return document
}

// emptyGroup is a place in Codex's hooks that an install may use.
var emptyGroup = regexp.MustCompile(`\{\s*"hooks": ?\[\]\s*\}`)

var privateText = regexp.MustCompile(`Private words|PRIVATE`)

// isMadePrivate reports whether a file's mode differs only for the overlay's text that it holds.
func isMadePrivate(theirs, now tree.Entry) bool {
	return theirs.IsFile() && now.IsFile() && now.Mode() == theirs.Mode()&^0o077 && privateText.MatchString(now.Text)
}

// checkMinimal holds every file of the twin against the real one: playbook may only have inserted bytes.
func (w *world) checkMinimal(before, after tree.Tree) {
	twin := tree.Read(w.twin)
	for _, name := range twin.Paths() {
		theirs, now := twin[name], after[name]
		if w.forced && (strings.Contains(name+"/", "/plan/") || strings.Contains(name, "agents/reviewer.")) {
			continue // The names that the rules repo has too.
		}
		sameFolder := theirs.IsDir() && now.FileInfo != nil && now.IsDir() && before[name].Same(now)
		switch {
		case w.installed && privateText.MatchString(now.Text) && now.Mode()&0o077 != 0:
			w.Fatalf("%s holds an overlay's text, and is %s", name, now.Kind())
		case theirs.Kind() != now.Kind() && !sameFolder && !isMadePrivate(theirs, now):
			w.Fatalf("not minimal: %s was %s and is %s", name, theirs.Kind(), now.Kind())
		case !theirs.IsFile():
			if theirs.Text != now.Text {
				w.Fatalf("not minimal: the link %s was changed", name)
			}
		case !w.forced && !w.isReformatted(name, after) && !isSubsequence(emptyGroup.ReplaceAllString(theirs.Text, ""), now.Text):
			w.Fatalf("not minimal: bytes of %s have gone:\n%q\n%q", name, theirs.Text, now.Text)
		}
		for _, word := range userMark.FindAllString(theirs.Text, -1) {
			if !strings.Contains(now.Text, word) {
				w.Fatalf("not minimal: %s lost %s:\n%s", name, word, now.Text)
			}
		}
		for other, entry := range twin {
			if os.SameFile(theirs.FileInfo, entry.FileInfo) && !strings.Contains(name, "reviewer.") && !os.SameFile(now.FileInfo, after[other].FileInfo) {
				w.Fatalf("not minimal: %s and %s were one file", name, other)
			}
		}
	}
	for _, word := range w.rescues {
		if !slices.ContainsFunc(after.Without(w.own+"/backups").Paths(), func(name string) bool { return strings.Contains(after[name].Text, word) }) {
			w.Fatalf("the user's edit %s is lost", word)
		}
	}
	hooks := w.resolved(codexHooks)
	if was, is := hookPositions(before[hooks].Text), hookPositions(after[hooks].Text); !reflect.DeepEqual(was, is) {
		w.Fatalf("the user's Codex hooks moved from %v to %v", was, is)
	}
}

func (w *world) isReformatted(name string, in tree.Tree) bool {
	for other := range w.reformatted {
		if os.SameFile(in[name].FileInfo, in[other].FileInfo) {
			return true
		}
	}
	return false
}

func isSubsequence(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}

// hookPositions says where each of the user's hooks is, as Codex keys its trust.
func hookPositions(text string) map[string]string {
	var file struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	_ = json.Unmarshal([]byte(text), &file) // A blank file has none.
	positions := map[string]string{}
	for event, groups := range file.Hooks {
		for i, group := range groups {
			for j, hook := range group.Hooks {
				if userMark.MatchString(hook.Command) {
					positions[hook.Command] = fmt.Sprint(event, i, j)
				}
			}
		}
	}
	return positions
}

// checkReversed requires the twin's tree, with no more of playbook's folder than the laws allow.
func (w *world) checkReversed(after tree.Tree, purged bool) {
	twin, left := tree.Read(w.twin), []string{}
	if !purged {
		left = append(left, w.own+"/backups")
	}
	if w.rescues != nil || w.overrode {
		left = append(left, w.own+"/kept", w.own+"/.made")
	}
	rest := after.Without(left...)
	for dir := w.own; dir != "."; dir = path.Dir(dir) {
		if twin[dir].FileInfo == nil && slices.ContainsFunc(left, func(name string) bool { return after[name].FileInfo != nil }) {
			delete(rest, dir)
		}
	}
	for name, entry := range rest {
		if extension := path.Ext(name); w.isReformatted(name, after) && reflect.DeepEqual(meaning(extension, entry.Text), meaning(extension, twin[name].Text)) {
			entry.Text = twin[name].Text
			rest[name] = entry
		}
	}
	w.require("reversible", tree.Diff(twin, rest))
}

// meaning leaves out the empty groups that hold the places of a user's later hooks.
func meaning(extension, text string) map[string]any {
	document := parse(extension, text)
	events, _ := document["hooks"].(map[string]any)
	for event, value := range events {
		if groups, _ := value.([]any); strings.Contains(fmt.Sprint(groups), "mine") {
			events[event] = slices.DeleteFunc(groups, func(group any) bool { return fmt.Sprint(group) == "map[hooks:[]]" })
		}
	}
	return document
}

// checkBackup requires a new backup to hold each file of the user's that a run changed, with its mode.
func (w *world) checkBackup(before, after tree.Tree) {
	var backups []string
	for name := range after {
		if path.Dir(name) == w.own+"/backups" && before[name].FileInfo == nil {
			backups = append(backups, name)
		}
	}
	for name, old := range before.Without(w.own, ".playbook") {
		if !old.IsFile() || old.Same(after[name]) {
			continue
		}
		saved := len(backups) == 1 && slices.ContainsFunc(before.Paths(), func(other string) bool {
			return os.SameFile(old.FileInfo, before[other].FileInfo) && old.Same(after[backups[0]+"/"+other])
		})
		if !saved {
			w.Fatalf("%s was changed, and the new backups %v do not hold it as it was", name, backups)
		}
	}
}
