package laws

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

// bench is a home and a rules repo in which every kind of claim holds the word "version" and a number.
type bench struct {
	*testing.T
	home, repo string
	saved      tree.Tree
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, home: t.TempDir(), repo: t.TempDir()}
	b.publish("version1")
	return b
}

func (b *bench) publish(word string) {
	tree.Write(b.repo+"/AGENTS.md", word+"\n", 0o644)
	tree.Write(b.repo+"/agents/scout.md", "---\nname: scout\ndescription: Looks.\n---\n"+word+"\n", 0o644)
	tree.Write(b.repo+"/skills/plan/SKILL.md", "\ufeff---\nname: plan\ndescription: Plans.\n---\n"+word+"\n", 0o644)
	tree.Write(b.repo+"/playbook.toml", fmt.Sprintf("[env]\nTEAM = %q\n[hooks.a]\nevent = \"PreToolUse\"\nmatcher = %[1]q\ncommand = \"true\"\n", word), 0o644)
}

func (b *bench) run(args ...string) string {
	b.Helper()
	cmd := exec.Command(rig.Binary(), args...)
	cmd.Dir, cmd.Env = b.home, rig.Environ(b.home)
	output, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("playbook %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// kind is one sort of claim, and the file that shows which version is on disk.
type kind struct{ name, harness, part, path string }

var kinds = []kind{
	{"JSON value", "claude", "env", ".claude/settings.json"},
	{"TOML value", "codex", "env", codexConfig},
	{"element", "claude", "hooks", ".claude/settings.json"},
	{"positional element", "codex", "hooks", codexHooks},
	{"file", "codex", "agents", ".codex/agents/scout.toml"},
	{"folder", "codex", "skills", ".agents/skills/plan/SKILL.md"},
	{"block", "codex", "rules", ".codex/AGENTS.md"},
}

// Each row is a story. A step is a command or an event, then the version that must be on disk, then words of the output.
var ownershipRows = map[string][]string{
	"absent is added":                                {"install 1", "uninstall none"},
	"the user's differs and stays":                   {"theirs 7", "install 7 yours", "publish2 7", "sync 7", "uninstall 7"},
	"the user's is the same and stays":               {"theirs 1", "install 1", "publish2 1", "sync 1", "uninstall 1"},
	"as recorded is updated":                         {"install 1", "publish2 1", "sync 2", "uninstall none"},
	"as recorded earlier is updated":                 {"install 1", "publish2 1", "sync 2", "edit 1", "sync 2", "edit 1", "uninstall none"},
	"no longer claimed is removed":                   {"install 1", "drop none"},
	"the user's edit stays":                          {"install 1", "edit 7", "publish2 7", "sync 7 you changed it", "uninstall 7"},
	"the user's edit outlives the claim":             {"install 1", "edit 7", "drop 7 you changed it", "uninstall 7"},
	"deleted is added again":                         {"install 1", "delete none", "sync 1", "uninstall none"},
	"the user's edit stays until there is an update": {"install 1", "edit 7", "sync 7 you changed it", "uninstall 7"},
	"removed and written back is removed":            {"install 1", "save 1", "drop none", "writeback 1", "sync none", "writeback 1", "uninstall none"},
	"removed and restored is removed":                {"install 1", "drop none", "restore 1", "sync none"},
	"restored after an uninstall is removed":         {"install 1", "keepbackups none", "restore 1", "uninstall none"},
	"force is undone":                                {"theirs 7", "force 1", "publish2 1", "sync 2", "uninstall 7"},
	"force over an edit is undone":                   {"install 1", "edit 7", "force 1", "drop 7"},
	"force is undone after a deletion":               {"theirs 7", "force 1", "delete none", "uninstall 7"},
}

// A block can only be playbook's, so an edit to it is kept elsewhere and never left pointing at what has gone.
var blockRows = map[string][]string{
	"the user's differs and stays":                   {"theirs 7", "install 1", "uninstall none version of yours"},
	"the user's is the same and stays":               {"theirs 1", "install 1", "publish2 1", "sync 2", "uninstall none"},
	"the user's edit stays":                          {"install 1", "edit 7", "publish2 7", "sync 2 yours is in", "uninstall none version of yours"},
	"the user's edit stays until there is an update": {"install 1", "edit 7", "sync 7 you changed it", "uninstall none"},
	"the user's edit outlives the claim":             {"install 1", "edit 7", "drop none yours is in", "uninstall none version of yours"},
	"force is undone":                                {"theirs 7", "force 1", "uninstall none version of yours"},
	"force over an edit is undone":                   {"install 1", "edit 7", "force 1", "drop none", "uninstall none version of yours"},
	"force is undone after a deletion":               {"theirs 7", "force 1", "delete none", "uninstall none version of yours"},
}

// An unedited subagent's checksum shows that it is playbook's.
var generatedRows = map[string][]string{
	"as recorded earlier is updated":   {"install 1", "save 1", "publish2 1", "sync 2", "writeback 1", "sync 2", "writeback 1", "uninstall none"},
	"the user's is the same and stays": {"theirs 1", "install 1", "publish2 1", "sync 2", "uninstall none"},
}

func TestOwnershipTable(t *testing.T) {
	for _, k := range kinds {
		for name, steps := range ownershipRows {
			if k.name == "block" && blockRows[name] != nil {
				steps = blockRows[name]
			}
			if k.name == "file" && generatedRows[name] != nil {
				steps = generatedRows[name]
			}
			t.Run(k.name+"/"+name, func(t *testing.T) {
				b := newBench(t)
				for _, step := range steps {
					b.take(k, step)
				}
			})
		}
	}
}

var versionWord = regexp.MustCompile(`version\d`)

func (b *bench) take(k kind, step string) {
	words := append(strings.SplitN(step, " ", 3), "")
	action, want, path := words[0], "version"+words[1], filepath.Join(b.home, k.path)
	install := []string{"install", "--from", b.repo, "--harness", k.harness, "--only", k.part}
	output := ""
	switch action {
	case "install":
		output = b.run(install...)
	case "force":
		output = b.run(append(install, "--force")...)
	case "drop":
		output = b.run("install", "--only", "permissions")
	case "sync":
		output = b.run("sync")
	case "uninstall":
		output = b.run("uninstall", "--purge")
	case "keepbackups":
		output = b.run("uninstall")
	case "restore":
		output = b.run("restore", "--yes")
	case "save":
		b.saved = tree.Read(b.home).Without(".local")
	case "writeback":
		for name, entry := range b.saved {
			if entry.IsFile() {
				tree.Write(filepath.Join(b.home, name), entry.Text, entry.Mode())
			}
		}
	case "publish2":
		b.publish("version2")
	case "delete":
		if k.name == "folder" {
			path = filepath.Dir(path)
		}
		tree.Must(os.RemoveAll(path))
	case "theirs": // The user wrote by hand what an install would.
		elsewhere := newBench(b.T)
		elsewhere.run(install...)
		tree.Write(path, versionWord.ReplaceAllString(tree.Read(elsewhere.home)[k.path].Text, want), 0o644)
	case "edit":
		tree.Write(path, versionWord.ReplaceAllString(tree.Read(b.home)[k.path].Text, want), 0o644)
	}
	now := tree.Read(b.home)[k.path]
	if got := strings.Join(versionWord.FindAllString(now.Text, -1), " "); got != want && (want != "versionnone" || got != "") || !strings.Contains(output, words[2]) {
		b.Fatalf("after %q, the output is:\n%s\nand %s holds:\n%s", step, output, k.path, now.Text)
	}
	if now.IsFile() && now.Mode()&0o002 != 0 {
		b.Fatalf("after %q, anybody may write %s", step, k.path)
	}
}

func TestBackupsKeepTheFirstAndTheLastTwenty(t *testing.T) {
	b := newBench(t)
	tree.Write(b.home+"/.claude/settings.json", `{"model": "first"}`, 0o600)
	var want []string
	for run := range 25 {
		if before := tree.Read(b.home)[".claude/settings.json"]; run == 0 || run >= 5 {
			want = append(want, before.Kind()+before.Text)
		}
		b.publish(fmt.Sprint("version", run))
		b.run("install", "--from", b.repo, "--harness", "claude", "--only", "env")
	}
	b.run("sync")
	var got []string
	backups := tree.Read(b.home + "/.local/share/playbook/backups")
	for _, path := range backups.Paths() {
		if filepath.Base(path) == "settings.json" {
			got = append(got, backups[path].Kind()+backups[path].Text)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the backups hold\n%q\nwant\n%q", got, want)
	}
}
