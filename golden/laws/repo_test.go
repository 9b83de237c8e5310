package laws

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"playbook/golden/rig/tree"
)

// publish writes a new version of the rules repo. The first call decides whether it is a folder or a git URL.
func (w *world) publish() {
	if w.from == "" {
		if w.from = w.repo; w.oneIn(4, "git") {
			w.from = "file://" + w.repo
		}
	}
	old, _ := filepath.Glob(w.repo + "/[^.]*")
	for _, path := range old {
		tree.Must(os.RemoveAll(path))
	}
	version := func() string { return w.pick("version", "1", "2", "3") }
	write := func(path, text string) { tree.Write(filepath.Join(w.repo, path), text, 0o644) }

	write("AGENTS.md", w.pick("rules", "# Rules\n\nBe brief.\n", "Be kind.", "```\n<!-- playbook:end -->\n", ""))
	write("profiles/work.md", "Work rules "+version()+".\n")
	write("profiles/home.toml", "disable = [\"guard:file-size\"]\n[env]\nPLACE = \"home\"\n")
	for _, name := range w.some("skill", "plan", "ship") {
		write("skills/"+name+"/SKILL.md", fmt.Sprintf("%s---\nname: %s\ndescription: Use to %[2]s.\n---\nStep %s.\n", w.pick("BOM", "", "", "\ufeff"), name, version()))
		tree.Write(filepath.Join(w.repo, "skills", name, "scripts/run.sh"), "#!/bin/sh\n", 0o755)
	}
	for _, name := range w.some("agent", "reviewer", "scout") {
		write("agents/"+name+".md", fmt.Sprintf("---\nname: %s\ndescription: Helps.\n---\nLook %s times.\n", name, version()))
	}
	for _, id := range w.some("instinct", "small-steps", "read-logs") {
		write("instincts/"+id+".yaml", fmt.Sprintf("id: %s\ntrigger: git commit\naction: Think %s times.\nconfidence: 0.95\ndomain: workflow-general\n", id, version()))
	}
	tree.Write(w.repo+"/hooks/audit.sh", "#!/bin/sh\necho "+version()+"\n", 0o755)
	settings := strings.Join(w.some("setting",
		"[env]\nTEAM = \"team"+version()+"\"\nLEVEL"+version()+" = \"a \\\"b\\\" $c\"",
		"[timeouts]\nmcp_startup = \""+version()+"m\"",
		"[hooks.audit]\nevent = \"PreToolUse\"\nmatcher = \"Bash\"\ncommand = \"{repo}/hooks/audit.sh\"\ntimeout = \""+version()+"s\"",
		"[hooks.plain]\nevent = \"PreToolUse\"\nmatcher = \""+w.pick("matcher", "Edit", "Bash")+"\"\ncommand = \"echo plain\"",
		"[hooks.done]\nevent = \"Stop\"\ncommand = \"echo done "+version()+"\"",
		"[mcp.docs]\ncommand = \"docs-server\"\nargs = [\"-v"+version()+"\"]\nenv = { MODE = \"x\" }",
		"[mcp.web"+version()+"]\nurl = \"https://example.com/mcp\"",
		"[permissions]\ndeny = [\"Bash(rm *)\", \"Bash(halt"+version()+" *)\"]\nallow = [\"Bash(ls *)\"]",
	), "\n\n") + "\n"
	w.Logf("playbook.toml: %q", settings)
	write("playbook.toml", settings)

	if w.from != w.repo {
		if output, status := w.command(w.repo, "sh", "-c", "git init -q && git add -A && git commit -q --allow-empty -m rules"); status != 0 {
			w.Fatal(output)
		}
	} else if w.oneIn(3, "overlay") {
		write("profiles/work.local.md", "Private words.\n")
		write("profiles/work.local.toml", "[env]\nPRIVATE = \""+version()+"\"\n")
	}
}
