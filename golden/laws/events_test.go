package laws

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"playbook/adapters"
	"playbook/golden/rig/tree"
	"playbook/internal/claim"
	"playbook/internal/install"
)

var events = map[string]func(*world){
	"install":                   (*world).install,
	"sync":                      (*world).sync,
	"uninstall":                 func(w *world) { w.uninstall(w.oneIn(2, "purge")) },
	"refusal":                   (*world).refuse,
	"upstream changes":          func(w *world) { w.publish(); w.sync() },
	"upstream changes again":    func(w *world) { w.publish(); w.install() },
	"user changes a word":       (*world).changeWord,
	"user adds rules":           (*world).addRules,
	"user adds a skill":         (*world).addSkill,
	"user adds a hook":          (*world).addHook,
	"user sets our variable":    (*world).setVariable,
	"user writes in our block":  (*world).writeInBlock,
	"user deletes our skill":    (*world).deleteSkill,
	"harness rewrites a file":   (*world).rewrite,
	"harness restores its copy": (*world).restoreCopy,
	"an older copy comes back":  (*world).writeBackOlderCopy,
	"user restores a backup":    (*world).restoreBackup,
	"a run is killed":           (*world).interrupt,
}

func eventNames() []string { return slices.Sorted(maps.Keys(events)) }

func (w *world) install() { w.change(w.chooseInstall()...) }

func (w *world) chooseInstall() []string {
	args := []string{"install", w.pick("profile", "work", "home", "none"), "--from", w.from}
	if w.oneIn(12, "starter") {
		args = []string{"install", "work", "--from", "starter"}
	}
	w.source = args[3]
	harnesses := (&install.Installer{Adapters: adapters.All()}).HarnessNames()
	if named := w.some("harness", harnesses...); w.oneIn(3, "names harnesses") && named != nil {
		args = append(args, "--harness", strings.Join(named, ","))
	} else if w.oneIn(2, "every harness") {
		args = append(args, "--harness", strings.Join(harnesses, ","))
	}
	var parts []string
	for _, part := range claim.Parts() {
		parts = append(parts, string(part))
	}
	if named := w.some("part", parts...); w.oneIn(3, "names parts") && named != nil {
		args = append(args, w.pick("flag", "--only", "--skip"), strings.Join(named, ","))
	} else if w.oneIn(2, "every part") {
		args = append(args, "--only", "all")
	}
	return append(args, w.runFlags()...)
}

func (w *world) sync() {
	if !w.installed {
		w.install()
		return
	}
	w.change(append([]string{"sync"}, w.runFlags()...)...)
}

func (w *world) runFlags() (flags []string) {
	if w.oneIn(3, "force") {
		flags = append(flags, "--force")
	}
	if w.oneIn(4, "trust") {
		flags = append(flags, "--trust-codex-hooks")
	}
	return flags
}

// edit changes a file of the user's in both worlds, in place. A file that only playbook made is left alone.
func (w *world) edit(path string, change func(text string) string) {
	if _, err := os.Stat(w.in(w.twin, path)); err != nil {
		return
	}
	w.both(func(top string) {
		text, err := os.ReadFile(w.in(top, path))
		tree.Must(err)
		tree.Write(w.in(top, path), change(string(text)), 0)
	})
}

var userMark = regexp.MustCompile(`mine\d{3}`)

func (w *world) changeWord() {
	path := w.pick("file", slices.Concat(jsonFiles, rulesFiles, []string{codexConfig})...)
	text, _ := os.ReadFile(w.in(w.twin, path))
	// A server's name is not a word: the timeout that playbook gave the server would move to a new key.
	if old, word := userMark.FindString(string(text)), w.mark(); old != "" && !strings.Contains(string(text), "servers."+old) {
		w.edit(path, func(text string) string { return strings.ReplaceAll(text, old, word) })
	}
}

func (w *world) addRules() {
	path, line := w.pick("file", rulesFiles...), "Also "+w.mark()+".\n"
	if text, _ := os.ReadFile(w.in(w.twin, path)); strings.HasSuffix(string(text), "\n") {
		w.edit(path, func(text string) string { return text + line })
	}
}

func (w *world) addSkill() {
	dir, name := w.pick("folder", skillDirs...), w.mark()
	w.both(func(top string) { tree.Write(filepath.Join(top, dir, name, "SKILL.md"), name, 0o644) })
}

// editJSON changes a document as a harness does: it parses the file and writes all of it again, with sorted keys.
func (w *world) editJSON(path string, change func(document map[string]any)) {
	w.edit(path, func(text string) string {
		document := parse(".json", text)
		change(document)
		out, err := json.MarshalIndent(document, "", "  ")
		tree.Must(err)
		w.reformatted[w.resolved(path)] = true
		return string(out) + "\n"
	})
}

func child(object map[string]any, key string) map[string]any {
	if object[key] == nil {
		object[key] = map[string]any{}
	}
	return object[key].(map[string]any)
}

func (w *world) addHook() {
	group, event := json.RawMessage(w.hookGroup()), w.pick("event", "PreToolUse", "Stop")
	w.editJSON(w.pick("file", codexHooks, codexHooks, hookFiles[0]), func(document map[string]any) {
		groups, _ := child(document, "hooks")[event].([]any)
		child(document, "hooks")[event] = append(groups, group)
	})
}

func (w *world) setVariable() {
	// An older copy with one of playbook's values changed is a set of entries that the file never held. Its removed
	// values may then count as added by the user, and stay: see "What comes back" in docs/installed.md.
	if w.unseenCopy == w.in(w.real, hookFiles[0]) {
		w.sync()
	}
	w.overrode = true
	value := "theirs " + w.mark()[4:]
	w.editJSON(hookFiles[0], func(document map[string]any) { child(document, "env")["TEAM"] = value })
}

func (w *world) rewrite() {
	path := w.pick("file", append([]string{codexConfig, codexConfig}, jsonFiles...)...)
	if path != codexConfig {
		w.editJSON(path, func(map[string]any) {})
		return
	}
	w.edit(path, func(text string) string {
		out, err := toml.Marshal(parse(".toml", text))
		tree.Must(err)
		w.reformatted[w.resolved(path)] = true
		return string(out)
	})
}

// restoreCopy is a running harness that writes back the file as it was without playbook.
func (w *world) restoreCopy() {
	path := w.pick("file", append([]string{codexConfig}, jsonFiles...)...)
	old, _ := os.ReadFile(w.in(w.twin, path))
	w.edit(path, func(string) string { return string(old) })
}

func (w *world) writeInBlock() {
	const end = "<!-- playbook:end -->"
	path, word := w.in(w.real, w.pick("file", rulesFiles[:2]...)), "rescue"+w.mark()[4:]
	text, _ := os.ReadFile(path)
	if at := strings.LastIndex(string(text), end); at >= 0 {
		tree.Write(path, string(text[:at])+word+"\n"+string(text[at:]), 0)
		w.rescues = append(w.rescues, word)
	}
}

func (w *world) deleteSkill() {
	tree.Must(os.RemoveAll(filepath.Join(w.real, w.pick("folder", skillDirs[:2]...), "ship")))
}
