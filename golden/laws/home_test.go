package laws

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pgregory.net/rapid"

	"playbook/golden/rig/tree"
)

// secret is a value of the user's that no preview may show.
const secret = "hunter2-hunter2-hunter2"

var (
	rulesFiles = []string{".claude/CLAUDE.md", ".codex/AGENTS.md", ".codex/AGENTS.override.md", ".bb/AGENTS.md", ".gemini/GEMINI.md", ".config/opencode/AGENTS.md"}
	hookFiles  = []string{".claude/settings.json", codexHooks, ".gemini/settings.json"}
	jsonFiles  = append([]string{".claude.json", ".config/opencode/opencode.json"}, hookFiles...)
	skillDirs  = []string{".claude/skills", ".agents/skills", ".codex/skills", ".gemini/skills"}

	projectPaths = map[string]string{
		".claude/CLAUDE.md": "CLAUDE.md", ".codex/AGENTS.md": "AGENTS.md", ".codex/AGENTS.override.md": "AGENTS.override.md",
		".claude.json": ".mcp.json", ".gemini/GEMINI.md": "GEMINI.md", ".config/opencode/opencode.json": "opencode.json",
	}
)

const (
	codexHooks    = ".codex/hooks.json"
	sinapsisIndex = ".claude/skills/_instincts-index.json"
	codexConfig   = ".codex/config.toml"
)

// moveIn fills the world with what a user had before playbook. Some of the names are also the rules repo's.
func (w *world) moveIn() {
	for _, dir := range w.some("empty folder", ".claude/agents", ".codex", ".agents", ".local/share", ".bb", ".gemini", ".config/opencode") {
		w.both(func(top string) { tree.Must(os.MkdirAll(w.in(top, dir), 0o750)) })
	}
	w.place(".claude/settings.json", w.jsonText(true,
		`"model":"`+w.mark()+` é世 a && b > c"`,
		`"env":`+w.object(`"API_TOKEN":"`+secret+`"`, `"TEAM":"theirs"`, `"MCP_TIMEOUT":"120000"`, `"BASH_DEFAULT_TIMEOUT_MS":"5"`),
		`"hooks":`+w.hooks(),
		`"permissions":`+w.object(`"deny":`+w.array(`"Bash(rm *)"`, `"Read(`+w.mark()+`)"`), `"allow":[]`),
		`"big":12345678901234567890`))
	w.place(".claude.json", w.jsonText(true, `"numStartups":3`, `"projects":{"/p":{"history":["`+w.mark()+`"]}}`, `"mcpServers":`+w.servers()))
	w.place(codexHooks, w.jsonText(false, `"description":"`+w.mark()+`"`, `"hooks":`+w.hooks()))
	w.place(codexConfig, w.tomlText())
	w.place(".gemini/settings.json", w.jsonText(false, `"ui":{"theme":"`+w.mark()+`"}`, `"mcpServers":`+w.servers(), `"hooks":`+w.hooks()))
	w.place(".config/opencode/opencode.json", w.jsonText(false, `"theme":"`+w.mark()+`"`, `"instructions":`+w.array(`"`+w.mark()+`.md"`),
		`"mcp":`+w.object(`"docs":{"type":"local","command":["theirs"]}`), `"permission":`+w.object(`"bash":{"`+w.mark()+`":"ask"}`)))
	for _, path := range rulesFiles {
		w.place(path, w.markdown())
	}
	w.shareRules()
	w.place(".claude/agents/reviewer.md", "---\nname: reviewer\ndescription: theirs\n---\nTheirs.\n")
	w.place(".codex/agents/reviewer.toml", "name = \"reviewer\"\ndescription = \"theirs\"\n")
	w.ownSkills()
	if !w.project && w.oneIn(3, "Sinapsis") {
		index := w.jsonText(false, `"version":"4.1"`, `"instincts":`+w.array(`{"id":"`+w.mark()+`","level":"draft"}`, `{"id":"small-steps","inject":"theirs"}`))
		w.both(func(top string) { tree.Write(w.in(top, sinapsisIndex), index, 0o644) })
	}
}

// place may make a file: plain, behind one or two links, or with a second name.
func (w *world) place(path, content string) {
	how := w.pick(path, "absent", "plain", "absent", "plain", "link", "two links", "hard link")
	mode := rapid.SampledFrom([]fs.FileMode{0o644, 0o600, 0o664, 0o755}).Draw(w.T, "mode")
	if how == "absent" {
		return
	}
	w.Logf("%s: %q", path, content)
	w.both(func(top string) {
		name, stored := w.in(top, path), filepath.Join(top, "dotfiles", strings.ReplaceAll(path[1:], "/", "-"))
		if how == "plain" {
			stored = name
		}
		tree.Write(stored, content, mode)
		tree.Must(os.Chmod(stored, mode))
		switch how {
		case "link":
			linkTo(name, stored)
		case "two links":
			linkTo(stored+".link", stored)
			linkTo(name, stored+".link")
		case "hard link":
			tree.Must(os.MkdirAll(filepath.Dir(name), 0o755))
			tree.Must(os.Link(stored, name))
		}
	})
}

func linkTo(path, target string) {
	relative, err := filepath.Rel(filepath.Dir(path), target)
	tree.Must(err)
	tree.Link(path, relative)
}

// shareRules may give two harnesses one rules file.
func (w *world) shareRules() {
	how := w.pick("one rules file", "no", "link", "hard link")
	w.both(func(top string) {
		first, err := filepath.EvalSymlinks(w.in(top, rulesFiles[0]))
		second := w.in(top, rulesFiles[1])
		if _, taken := os.Lstat(second); how == "no" || err != nil || taken == nil {
			return
		}
		if linkTo(second, first); how == "hard link" {
			tree.Must(os.Remove(second))
			tree.Must(os.Link(first, second))
		}
	})
}

func (w *world) ownSkills() {
	if target := w.pick("skills folder", "", "", ".agents/skills", "dotfiles/skills"); target != "" {
		w.both(func(top string) {
			tree.Must(os.MkdirAll(filepath.Join(top, target), 0o755))
			linkTo(filepath.Join(top, skillDirs[0]), filepath.Join(top, target))
		})
	}
	for _, dir := range skillDirs {
		how := w.pick("own skill", "none", "none", "folder", "link")
		w.both(func(top string) {
			path := filepath.Join(top, dir, "plan")
			if _, err := os.Lstat(path); err == nil || how == "none" {
				return
			}
			if how == "link" {
				tree.Link(path, "/nowhere/plan")
				return
			}
			tree.Write(path+"/SKILL.md", "---\nname: plan\ndescription: theirs\n---\n", 0o640)
			tree.Write(path+"/bin/run", "#!/bin/sh\n", 0o755)
			tree.Link(path+"/run", "bin/run")
			tree.Must(os.Mkdir(path+"/empty", 0o700))
		})
	}
}

func (w *world) object(members ...string) string {
	return "{" + strings.Join(w.some("member", members...), ",") + "}"
}

func (w *world) array(elements ...string) string {
	return "[" + strings.Join(w.some("element", elements...), ",") + "]"
}

func (w *world) servers() string {
	return w.object(`"docs":{"command":"theirs"}`, `"`+w.mark()+`":{"command":"x","env":{"DB_PASSWORD":"`+secret+`"}}`)
}

func (w *world) hookGroup() string {
	return fmt.Sprintf(`{"matcher":"Bash","hooks":[{"type":"command","command":"~/playbook-notes/%s.sh"}]}`, w.mark())
}

func (w *world) hooks() string {
	twinOfRepos := `{"matcher":"Edit","hooks":[{"type":"command","command":"echo plain"}]}`
	return w.object(`"PreToolUse":`+w.array(w.hookGroup(), `{"hooks": []}`, twinOfRepos, w.hookGroup()), `"Stop":`+w.array(w.hookGroup()))
}

func (w *world) jsonText(allowBOM bool, members ...string) string {
	if w.oneIn(8, "blank") {
		return w.pick("blank text", "", "\n", "{}", "{ }\n", "{\n}\n")
	}
	chosen, indent := w.some("member", members...), w.pick("indent", "  ", "    ", "\t", "")
	text := "{" + strings.Join(chosen, w.pick("comma", ",", ", ")) + "}"
	if indent != "" && chosen != nil {
		for i, member := range chosen {
			name, value, _ := strings.Cut(member, ":")
			var spread bytes.Buffer
			if tree.Must(json.Indent(&spread, []byte(value), indent, indent)); !w.oneIn(4, "inline") {
				value = spread.String()
			}
			chosen[i] = indent + name + ": " + value
		}
		text = "{\n" + strings.Join(chosen, ",\n") + "\n}"
	}
	return w.saved(text, allowBOM)
}

func (w *world) tomlText() string {
	policy := w.pick("policy", "", "[shell_environment_policy]\ninherit = \"core\" # why", "[shell_environment_policy.set]\nTEAM = 'theirs'",
		"shell_environment_policy.set.OWN = \""+w.mark()+"\"", "shell_environment_policy = { set = { TEAM = \"theirs\" } }",
		"[shell_environment_policy]\nset = {}")
	parts := append(w.some("top", "# "+w.mark(), "model = \""+w.mark()+"\""), policy)
	parts = append(parts, w.some("table",
		"[mcp_servers."+w.mark()+"]\ncommand = \"x\"\nargs = [\n  \"a\", # first\n]\nenv = { DB_PASSWORD = \""+secret+"\" }",
		"[mcp_servers.docs] # theirs\ncommand = \"theirs\"\n\n[mcp_servers.docs.env]\nA = \"b\"",
		"[model_providers.local]\n  name = \""+w.mark()+"\"",
		"[projects.\"/a b\"]\ntrust_level = \"trusted\"\n# last words")...)
	return w.saved(strings.Join(parts, w.pick("gap", "\n\n", "\n")), false)
}

func (w *world) markdown() string {
	parts := w.some("text", "---\ntitle: x\n---", "", "# Rules "+w.mark(), "- é世 "+w.mark()+"  ", "```sh\nopen fence")
	return w.saved(strings.Join(parts, "\n"), true)
}

// saved gives a text the marks of somebody's editor.
func (w *world) saved(text string, allowBOM bool) string {
	if text += w.pick("ending", "\n", "", "\n\n"); w.oneIn(4, "CRLF") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if allowBOM && w.oneIn(6, "BOM") {
		text = "\ufeff" + text
	}
	return text
}
