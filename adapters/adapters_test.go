package adapters_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"playbook/adapters"
	"playbook/adapters/internal/dialecttest"
	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// rulesRepo has something of every part.
var rulesRepo = map[string]string{
	"AGENTS.md":              "Be brief.\n",
	"skills/review/SKILL.md": "---\nname: review\ndescription: Reviews a diff.\n---\nRead it.\n",
	"agents/scout.md":        "---\nname: scout\ndescription: Looks around.\ntools: Read\n---\nLook.\n",
	"instincts/small.yaml":   "id: small\ntrigger: git commit\naction: Keep it small.\nconfidence: 0.9\n",
	"playbook.toml": `
env = { PAGER = "cat" }
timeouts = { shell = "1m" }
hooks.audit = { event = "PreToolUse", matcher = "Bash", command = "true" }
mcp.wiki = { command = "wiki" }
permissions = { deny = ["Bash(terraform apply *)"] }
`,
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// scopes gives the user's scope and a project's, both empty.
func scopes(t *testing.T) map[string]harness.Scope {
	env := map[string]string{"HOME": fsutil.Real(t.TempDir())}
	m, err := machine.New(func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return map[string]harness.Scope{
		"user":    harness.ForUser(m),
		"project": harness.ForProject(m, fsutil.Real(t.TempDir())),
	}
}

func gather(t *testing.T, adapter harness.Adapter, scope harness.Scope) *harness.Setup {
	t.Helper()
	input := content.Input{Dir: t.TempDir(), Home: scope.Machine.Home, Vocabulary: content.Vocabulary{Events: events}}
	writeFiles(t, input.Dir, rulesRepo)
	playbook, err := content.Load(input)
	if err != nil {
		t.Fatal(err)
	}
	parts := slices.DeleteFunc(claim.Parts(), func(part claim.Part) bool { return !scope.Takes(part) })
	at := harness.Location{Scope: scope, Dir: adapter.Dir(scope.Machine)}
	setup, err := harness.Gather(adapter, at, &harness.Run{Playbook: playbook, Parts: parts})
	if err != nil {
		t.Fatal(err)
	}
	return setup
}

func TestEveryClaimLiesInAPlace(t *testing.T) {
	for _, adapter := range append(adapters.All(), acme()) {
		for name, scope := range scopes(t) {
			t.Run(adapter.Name+"/"+name, func(t *testing.T) {
				setup := gather(t, adapter, scope)
				if setup.Claims == nil && !scope.Shared() {
					t.Error("nothing is claimed")
				}
				for _, c := range setup.Claims {
					holds := func(place claim.Place) bool { return place.Holds(c.Slot) }
					if !slices.ContainsFunc(adapter.Places(setup.Location), holds) {
						t.Errorf("%s in %s is in none of the adapter's places", c.Part, c.Path)
					}
					if !slices.ContainsFunc(adapter.Parts[c.Part].Places(setup.Location), holds) {
						t.Errorf("%s in %s is in none of the part's places", c.Part, c.Path)
					}
				}
			})
		}
	}
}

func TestExampleTakesItsParts(t *testing.T) {
	rules := map[string]string{"user": ".acme/ACME.md", "project": "ACME.md"}
	for name, scope := range scopes(t) {
		setup := gather(t, acme(), scope)
		var got []string
		for _, c := range setup.Claims {
			path, _ := fsutil.Within(scope.Top, c.Path)
			got = append(got, string(c.Part)+" "+filepath.ToSlash(path))
		}
		want := []string{
			"rules " + rules[name], "skills .acme/skills/review", "agents .acme/agents/scout.md",
			"hooks .acme/settings.json", "guards .acme/settings.json", "env .acme/settings.json",
			"mcp .acme/settings.json", "permissions .acme/settings.json",
		}
		got = slices.Compact(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
		if len(setup.Notes) != 1 || setup.Notes[0].Text != "timeouts: it has no place for them" {
			t.Errorf("%s: the notes are %+v", name, setup.Notes)
		}
	}
}

func TestExampleAnswersAPayload(t *testing.T) {
	const payload = `{"hook_event_name":"PreToolUse","cwd":"/home/user/project","tool_name":"Bash","tool_input":{"command":"ls"}}`
	dialect := acme().Dialect
	dialecttest.Decodes(t, dialect, map[string]hooks.Event{
		payload: {Moment: hooks.BeforeTool, Action: hooks.Shell, Command: "ls"},
	})
	_, reply, _ := dialect.Decode([]byte(payload), dialecttest.Machine())
	got := string(reply(harness.Answer{Decision: hooks.Deny, Reason: "No."}))
	if !strings.Contains(got, `"permissionDecision":"deny"`) {
		t.Errorf("the reply is %s", got)
	}
}

func TestExampleGetsTheCommonChecks(t *testing.T) {
	adapter := acme()
	scope := scopes(t)["user"]
	at := harness.Location{Scope: scope, Dir: adapter.Dir(scope.Machine)}
	guard := string(edit.Encode(hookFile.Commands.Guard(at)))
	writeFiles(t, at.Dir, map[string]string{
		"settings.json":             `{"noHooks":true,"hooks":{"Stop":[{"hooks":[{"type":"command","command":` + guard + `}]}]}}`,
		"skills/deep/down/SKILL.md": rulesRepo["skills/review/SKILL.md"],
		"agents/bare.md":            "No frontmatter.\n",
	})
	in := &harness.Inspection{Location: at, Identity: adapter.Identity}
	adapter.Inspect(in)
	var got []string
	for _, finding := range in.Findings {
		got = append(got, finding.Text)
	}
	want := []string{
		"noHooks turns off every hook",
		"is nested too deep for Acme to load",
		"has no name or no description, so Acme passes over it",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if len(in.Calls) != 1 || in.Calls[0].Event != "Stop" {
		t.Errorf("doctor would make the calls %+v", in.Calls)
	}
}

// BenchmarkAll measures what every hook call pays for the tables.
func BenchmarkAll(b *testing.B) {
	for b.Loop() {
		adapters.All()
	}
}
