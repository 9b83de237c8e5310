package content

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

type files map[string]string

const (
	skillText = "---\nname: plan\ndescription: Plans.\n---\nSteps.\n"
	agentText = "---\nname: scout\ndescription: Looks.\ntools: Read, Bash(git log, git diff)\n---\nLook.\n"
)

// input has the repo only in memory. Its overlays, if any, are on disk as the user's are.
func input(t *testing.T, profile string, repo, overlays files) Input {
	t.Helper()
	inMemory := fstest.MapFS{}
	for name, text := range repo {
		inMemory[name] = &fstest.MapFile{Data: []byte(text)}
	}
	overlayDir := t.TempDir()
	for name, text := range overlays {
		if err := os.WriteFile(filepath.Join(overlayDir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Input{
		Dir: filepath.Join(t.TempDir(), "rules"), Files: inMemory, Profile: profile, OverlayDir: overlayDir,
		Vocabulary: Vocabulary{Harnesses: []string{"one", "two"}, Events: []string{"Stop"}},
	}
}

func load(t *testing.T, profile string, repo, overlays files) *Playbook {
	t.Helper()
	p, err := Load(input(t, profile, repo, overlays))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		name, profile  string
		repo, overlays files
		rules, shared  string // shared is rules unless given
	}{
		{name: "base alone", repo: files{"AGENTS.md": "Base.\n", "profiles/work.md": "Work.\n"}, rules: "Base.\n"},
		{
			name: "layers in order", profile: "work",
			repo:     files{"AGENTS.md": "Base.\n", "profiles/work.md": "Work.\n"},
			overlays: files{"local.md": "Mine.\n", "work.local.md": "Mine at work.\n"},
			rules:    "Base.\n\nWork.\n\nMine.\n\nMine at work.\n", shared: "Base.\n\nWork.\n",
		},
		{name: "as Windows saves it", repo: files{"AGENTS.md": "\ufeffOne.\r\nTwo.\r\n\r\n"}, rules: "One.\nTwo.\n"},
		{
			name:  "imports, beside the file and from the top",
			repo:  files{"AGENTS.md": "@rules/a.md\n", "rules/a.md": "A.\n@b.md\n@top.md\n", "rules/b.md": "B.\n", "top.md": "Top.\n"},
			rules: "A.\nB.\nTop.\n",
		},
		{name: "a space in an import", repo: files{"AGENTS.md": "@my\\ rules.md\n", "my rules.md": "Mine.\n"}, rules: "Mine.\n"},
		{name: "a cycle", repo: files{"AGENTS.md": "A.\n@b.md\n", "b.md": "B.\n@AGENTS.md\n"}, rules: "A.\nB.\n"},
		{name: "an import's frontmatter", repo: files{"AGENTS.md": "@b.md\n", "b.md": "---\ntitle: B\n---\nB.\n"}, rules: "B.\n"},
		{name: "an import in a fence", repo: files{"AGENTS.md": "```\n@b.md\n```\n", "b.md": "B.\n"}, rules: "```\n@b.md\n```\n"},
		{name: "an open fence", repo: files{"AGENTS.md": "@b.md\nAfter.\n", "b.md": "```\ncode\n"}, rules: "```\ncode\n```\nAfter.\n"},
		{name: "a mention", repo: files{"AGENTS.md": "See @~/.ssh/id_rsa now.\n@team\n"}, rules: "See `@~/.ssh/id_rsa` now.\n@team\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := load(t, c.profile, c.repo, c.overlays)
			if c.shared == "" {
				c.shared = c.rules
			}
			if p.Rules != c.rules || p.SharedRules != c.shared {
				t.Errorf("rules %q, shared %q; want %q and %q", p.Rules, p.SharedRules, c.rules, c.shared)
			}
		})
	}
}

func TestSettingsLayers(t *testing.T) {
	p := load(t, "work", files{
		"playbook.toml":      "[env]\nA = 'base'\nB = 'base'\n[permissions]\ndeny = ['Bash(a)']\n",
		"profiles/work.toml": "[env]\nB = 'work'\n[permissions]\ndeny = ['Bash(b)', 'Bash(a)']\n",
	}, files{"local.toml": "[env]\nC = 'mine'\n[permissions]\ndeny = ['Bash(a)', 'Bash(c)']\n"})
	for _, c := range []struct {
		name, value string
		private     bool
	}{{"A", "base", false}, {"B", "work", false}, {"C", "mine", true}} {
		if p.Env[c.name] != c.value || p.IsPrivateSetting("env", c.name) != c.private {
			t.Errorf("%s is %q, private %v; want %+v", c.name, p.Env[c.name], p.IsPrivateSetting("env", c.name), c)
		}
	}
	want := []Permission{{"deny", "Bash(a)", false}, {"deny", "Bash(b)", false}, {"deny", "Bash(c)", true}}
	if got := p.PermissionRules(); !slices.Equal(got, want) {
		t.Errorf("permissions %v, want %v", got, want)
	}
}

// oneOfEach has an item of every kind that is not built in.
func oneOfEach() files {
	return files{
		"playbook.toml": "[env]\nA = 'a'\n[hooks.done]\nevent = 'Stop'\ncommand = 'true'\nharnesses = ['one']\n" +
			"[mcp.wiki]\ncommand = 'wiki'\n",
		"skills/plan/SKILL.md": skillText,
		"agents/finder.md":     agentText,
		"instincts/care.yaml":  "trigger: x\naction: Take care.\nconfidence: 0.9\n",
		"automations/sweep.md": "---\ndescription: Sweeps.\n---\nSweep.\n",
	}
}

func TestEveryKindCanBeListedAndDisabled(t *testing.T) {
	full := load(t, "", oneOfEach(), nil)
	if _, err := full.Listed(); err != nil {
		t.Fatal(err)
	}
	for _, kind := range Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			items := full.itemsOf(kind)
			if len(items) == 0 {
				t.Fatal("add one to oneOfEach")
			}
			if !kind.Installed() {
				return
			}
			id := items[0].ID()
			p := load(t, "", oneOfEach(), files{"local.toml": "disable = ['" + id + "']\n"})
			if slices.ContainsFunc(p.itemsOf(kind), func(item Item) bool { return item.ID() == id && !item.Disabled }) {
				t.Errorf("%s is still there", id)
			}
			listed, _ := p.Listed()
			shown := slices.ContainsFunc(listed, func(item Item) bool { return item.ID() == id && item.Disabled })
			if shown != (kind.Title != "") || p.Skipped() != nil {
				t.Errorf("%s: listed as disabled %v, skipped %q", id, shown, p.Skipped())
			}
		})
	}
}

func TestItems(t *testing.T) {
	p := load(t, "", oneOfEach(), nil)
	agent := p.itemsOf(KindOf(claim.Agents))[0]
	if agent.ID() != "agent:scout" || agent.InstalledAs != "finder" || agent.File() != "agents/finder.md" {
		t.Errorf("the subagent is %+v", agent)
	}
	if want := []string{"Read", "Bash(git log, git diff)"}; !slices.Equal(p.Agents[0].Tools, want) {
		t.Errorf("its tools are %q", p.Agents[0].Tools)
	}
	for _, c := range []struct {
		part    claim.Part
		harness string
		want    bool
	}{
		{claim.Hooks, "one", true}, {claim.Hooks, "two", false}, {claim.MCP, "two", true}, {claim.Skills, "two", true},
		{claim.Env, "one", true}, {claim.Timeouts, "one", false}, {claim.Permissions, "one", false},
	} {
		if got := p.Offers(c.part, c.harness); got != c.want {
			t.Errorf("Offers(%s, %s) = %v", c.part, c.harness, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	settings := func(text string) files { return files{"playbook.toml": text} }
	for want, repo := range map[string]files{
		"is not a rules repo: it is empty":                     {},
		"only 1 command (commands/a.md)":                       {"commands/a.md": "A.\n"},
		"Agents.md: the letter case":                           {"Agents.md": "A.\n"},
		"AGENTS.md:2: imports gone.md, which does not exist":   {"AGENTS.md": "A.\n@gone.md\n"},
		"AGENTS.md:1: imports ../out.md, which is outside":     {"AGENTS.md": "@../out.md\n"},
		"AGENTS.md:1: imports a.local.md, which is private":    {"AGENTS.md": "@a.local.md\n", "a.local.md": "A.\n"},
		"AGENTS.md:2: is not UTF-8":                            {"AGENTS.md": "A.\ncaf\xe9\n"},
		"a.yaml: an instinct needs a trigger":                  {"instincts/a.yaml": "action: Act.\n"},
		"playbook.toml:2: unknown key timeouts.shel":           settings("[timeouts]\nshel = '1s'\n"),
		"playbook.toml:2: env.A has the wrong kind":            settings("[env]\nA = 1\n"),
		`playbook.toml:1: cannot disable "skil:a"`:             settings("disable = ['skil:a']\n"),
		`playbook.toml:1: unknown guard "gti"`:                 settings("disable = ['guard:gti']\n"),
		`playbook.toml:2: unknown event "Start"`:               settings("[hooks.a]\nevent = 'Start'\ncommand = 'true'\n"),
		"playbook.toml:3: hook a runs a.sh, which is not in":   settings("[hooks.a]\nevent = 'Stop'\ncommand = '{repo}/a.sh'\n"),
		"playbook.toml:1: MCP server a needs either a command": settings("[mcp.a]\nargs = []\n"),
		`playbook.toml:2: malformed permission rule "bash"`:    settings("[permissions]\ndeny = ['bash']\n"),
	} {
		if _, err := Load(input(t, "", repo, nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSkipped(t *testing.T) {
	for want, repo := range map[string]files{
		"agents/a.md:1: a subagent needs a name":            {"agents/a.md": "A.\n"},
		"agents/b.md: has the same name as agents/a.md":     {"agents/a.md": agentText, "agents/b.md": agentText},
		"skills/a has no SKILL.md":                          {"skills/a/notes.txt": "A.\n"},
		"not installed: 1 skill (extra/a/SKILL.md)":         {"extra/a/SKILL.md": skillText},
		"disable names skill:gone, which this profile does": {"playbook.toml": "disable = ['skill:gone', 'env:ANY']\n"},
	} {
		repo["AGENTS.md"] = "Rules.\n"
		if got := load(t, "", repo, nil).Skipped(); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want only %q", got, want)
		}
	}
}

func TestOthersGetNoSecrets(t *testing.T) {
	token := "ghp_" + "Zq7Lm2Xw9Rt4Kb8Nv3Hc6Jd1Fy5Gs0Pa2Ue7"
	p := load(t, "", files{
		"playbook.toml":              "[env]\nPLAIN = 'a'\nKEY = '" + token + "'\n",
		"skills/leaky/SKILL.md":      skillText + token + "\n",
		"skills/plan/SKILL.md":       "\ufeff" + skillText,
		"skills/plan/.env":           "A=1\n",
		"skills/plan/notes.local.md": "Mine.\n",
	}, nil)
	if err := p.WithholdCredentials(); err != nil {
		t.Fatal(err)
	}
	if len(p.Skills) != 1 || !slices.Equal(Names(p.Env), []string{"PLAIN"}) {
		t.Errorf("left are %v and %v", p.Skills, Names(p.Env))
	}
	folder, err := p.Copy("skills/plan")
	if err != nil {
		t.Fatal(err)
	}
	var copied []string
	folder.Walk("plan", func(name string, file fsutil.Node) { copied = append(copied, name+": "+string(file.Content)) })
	if want := []string{"plan/SKILL.md: " + skillText}; !slices.Equal(copied, want) {
		t.Errorf("copied %q", copied)
	}
}

func TestSoundReposLoadWithoutAWord(t *testing.T) {
	for name, repo := range map[string]files{
		"a script named by a variable": {
			"playbook.toml": "[hooks.a]\nevent = 'Stop'\ncommand = '{repo}/$OS.sh --log {repo}/out.log'\n",
		},
		"a faulty instinct that is disabled": {"playbook.toml": "disable = ['instinct:a']\n", "instincts/a.yaml": "x: 1\n"},
		"a readme among the automations":     {"AGENTS.md": "A.\n", "automations/readme.md": ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := load(t, "", repo, nil)
			if _, err := p.Listed(); err != nil || p.Skipped() != nil {
				t.Errorf("%v, skipped %q", err, p.Skipped())
			}
		})
	}
}

func TestACredentialIsPlacedWhereItStands(t *testing.T) {
	line := "ghp_" + "Zq7Lm2Xw9Rt4Kb8Nv3Hc6Jd1Fy5Gs0Pa2Ue7\n"
	p := load(t, "", files{"AGENTS.md": "@z.md\n", "a.txt": line, "z.md": "Z.\n" + line}, nil)
	if err := p.WithholdCredentials(); err == nil || !strings.Contains(err.Error(), "z.md:2: holds a credential") {
		t.Errorf("in the rules: %v", err)
	}
	p = load(t, "work", files{
		"playbook.toml":      "[permissions]\nallow = ['Bash(x " + strings.TrimSpace(line) + ")']\n",
		"profiles/work.toml": "[permissions]\nallow = ['Read']\n",
	}, nil)
	if err := p.WithholdCredentials(); err != nil || !strings.Contains(strings.Join(p.Skipped(), ""), ": playbook.toml:2") {
		t.Errorf("in a permission: %v, %q", err, p.Skipped())
	}
}
