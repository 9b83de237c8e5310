package harness

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"playbook/adapters"
	"playbook/golden/rig"
	"playbook/internal/claim"
	contract "playbook/internal/harness"
	"playbook/internal/machine"
)

// A pageRow is a feature in docs/harnesses.md, with the behaviour that shows it.
type pageRow struct {
	label     string
	part      claim.Part
	behaviour string
	offered   func(contract.Adapter) bool // beyond the part
}

var pageRows = []pageRow{
	{"Rules", claim.Rules, rulesLoadOnce.name, nil},
	{"Skills", claim.Skills, skillIsListed.name, nil},
	{"Subagents", claim.Agents, "the subagent starts with its instructions", nil},
	{"The repo's hooks", claim.Hooks, repoHookFires(0).name, nil},
	{"Safety guards", claim.Guards, "uncommitted work survives a hard reset", nil},
	{"Feedback on edits", claim.Guards, "silent-errors reports back", nil},
	{"Held stops", claim.Guards, "stop-check holds the stop", func(adapter contract.Adapter) bool {
		return slices.Contains(adapter.Events, "Stop") || adapter.Parts[claim.Guards].Inherited
	}},
	{"MCP servers", claim.MCP, "the MCP tool answers, with its env", nil},
	{"`[env]`", claim.Env, "env arrives in a shell call", nil},
	{"`[timeouts]`", claim.Timeouts, "a slow command is ended", nil},
	{"`[permissions]`", claim.Permissions, "the deny rule holds", nil},
	{"`--project`", claim.Rules, sharedRulesLoadOnce.name, nil},
	{"Transcripts for `audit`", claim.Rules, "audit counts the session and its failure", func(adapter contract.Adapter) bool {
		return adapter.Transcripts != nil
	}},
}

func TestHarnessesPage(t *testing.T) {
	columns := slices.DeleteFunc(adapters.All(), func(adapter contract.Adapter) bool { return adapter.IsAddOn() })
	var want strings.Builder
	line := func(label string, cell func(contract.Adapter) string) {
		for _, adapter := range columns {
			label += " | " + cell(adapter)
		}
		want.WriteString("| " + label + " |\n")
	}
	line("Feature", func(adapter contract.Adapter) string { return adapter.Title })
	want.WriteString(strings.Repeat("|---", len(columns)+1) + "|\n")
	line("Version", func(adapter contract.Adapter) string { return pinnedVersion(t, adapter.Name) })
	for _, row := range pageRows {
		line(row.label, func(adapter contract.Adapter) string { return row.cell(t, adapter) })
	}
	wantTable(t, want.String())
}

func TestPlacesPage(t *testing.T) {
	m, err := machine.New(func(name string) string { return map[string]string{"HOME": "/home/user"}[name] })
	if err != nil {
		t.Fatal(err)
	}
	want := "| Harness | Parts | Your own install | `--project` |\n|---|---|---|---|\n"
	for _, adapter := range adapters.All() {
		user := contract.Location{Scope: contract.ForUser(m), Dir: adapter.Dir(m)}
		project := user.In(contract.ForProject(m, "/project"))
		// Parts that go to the same places share a row.
		var rows []string
		partsOf := map[string][]string{}
		for _, part := range claim.Parts() {
			target := adapter.Parts[part]
			if target.Places == nil {
				continue
			}
			row := placesCell(target, user) + " | " + placesCell(target, project)
			if partsOf[row] == nil {
				rows = append(rows, row)
			}
			partsOf[row] = append(partsOf[row], string(part))
		}
		title := adapter.Title
		for _, row := range rows {
			want += "| " + title + " | " + strings.Join(partsOf[row], ", ") + " | " + row + " |\n"
			title = ""
		}
	}
	wantTable(t, want)
}

func placesCell(target contract.Target, at contract.Location) string {
	var paths []string
	for _, place := range target.Places(at) {
		path := at.Show(place.Path)
		if place.Kind == claim.Entry {
			path += "/"
		}
		paths = append(paths, "`"+path+"`")
	}
	return strings.Join(paths, " or ")
}

func wantTable(t *testing.T, table string) {
	t.Helper()
	if !strings.Contains(readFile(t, "../../docs/harnesses.md"), "\n\n"+table+"\n") {
		t.Errorf("docs/harnesses.md should have this table:\n%s", table)
	}
}

func (row pageRow) cell(t *testing.T, adapter contract.Adapter) string {
	offered := adapter.Takes(row.part) && (row.offered == nil || row.offered(adapter))
	switch tested := isShown(t, adapter.Name, row.behaviour); {
	case tested && !offered:
		t.Errorf("%s is tested in %s, whose adapter does not offer it", row.label, adapter.Title)
	case tested:
		return "tested"
	case offered && adapter.Parts[row.part].Inherited:
		return "inherited"
	case offered:
		return "documented"
	}
	return "no"
}

// isShown reports whether TestBehaviours checks the behaviour in a harness.
func isShown(t *testing.T, name, wanted string) bool {
	i := slices.IndexFunc(drivers, func(driver rig.Driver) bool { return driver.Name() == name })
	return i >= 0 && slices.ContainsFunc(scenarios(t), func(s scenario) bool {
		return (s.only == nil || slices.Contains(s.only, drivers[i])) && slices.ContainsFunc(s.behaviours, func(b behaviour) bool {
			return b.name == wanted && !slices.Contains(layouts[drivers[i]].lacks, b.needs)
		})
	})
}

// pinnedVersion finds the npm package whose name starts with the harness's.
func pinnedVersion(t *testing.T, name string) string {
	if pin := regexp.MustCompile(`[\s/]` + name + `[a-z-]*@(\S+)`).FindStringSubmatch(readFile(t, "../../.ci/tools")); pin != nil {
		return pin[1]
	}
	return "none"
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
