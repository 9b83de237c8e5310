package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

const (
	// maxRulesPart leaves room for a heading within the 10,000 characters past which a hook's output is cut.
	maxRulesPart  = 9800
	maxRulesParts = 20

	pluginRoot = "${CLAUDE_PLUGIN_ROOT}"
)

// pluginAdapter is Claude Code as it is reached through a plugin that is also its own marketplace.
// The table says where a plugin has each part, but its rules and servers are in no file of their own.
func pluginAdapter(about harness.Plugin) harness.Adapter {
	adapter := Adapter()
	adapter.Parts[claim.Rules] = harness.Target{Install: installPluginRules}
	adapter.Parts[claim.MCP] = harness.Target{Install: skipServers}
	adapter.Finish = func(s *harness.Setup) error {
		addManifests(s, about)
		return nil
	}
	return adapter
}

func skipServers(s *harness.Setup) error {
	for _, name := range s.ServerNames() {
		s.Skip("MCP server "+name, "only `playbook install` sets up servers")
	}
	return nil
}

// installPluginRules prints the rules at the start of a session, since a plugin's rules files are not loaded.
func installPluginRules(s *harness.Setup) error {
	parts := splitRules(s.Playbook.SharedRules)
	if len(parts) > maxRulesParts {
		const kilobytes = maxRulesParts * maxRulesPart / 1000
		return fault.New("the rules are too long for a plugin: the limit is about %d KB", kilobytes).
			Try("Move what is not needed in every session into skills.")
	}
	for i, part := range parts {
		// The heading also keeps rules that start with a brace from being read as a hook's JSON.
		heading := "Rules to follow in this session"
		if len(parts) > 1 {
			heading += fmt.Sprintf(" (part %d of %d)", i+1, len(parts))
		}
		name := fmt.Sprintf("rules/%d.md", i+1)
		file := fsutil.NewFile([]byte(heading+":\n\n"+part), 0o666)
		s.Add(claim.ForEntry(claim.Rules, filepath.Join(s.Top, name), file))
		entry := harness.GuardEntry{Event: "SessionStart", Timeout: 10 * time.Second}
		s.Add(hookFile.Claim(s.Location, claim.Rules, name, entry, `cat "`+pluginRoot+"/"+name+`"`))
	}
	return nil
}

// splitRules cuts text into parts that fit, at the widest gap in the later half of each.
func splitRules(text string) (parts []string) {
	for len(text) > maxRulesPart {
		end := maxRulesPart
		for !utf8.RuneStart(text[end]) {
			end--
		}
		for _, gap := range []string{"\n\n", "\n", " "} {
			if at := strings.LastIndex(text[:end], gap); at > end/2 {
				end = at + len(gap)
				break
			}
		}
		parts = append(parts, text[:end])
		text = text[end:]
	}
	if text != "" {
		parts = append(parts, text)
	}
	return parts
}

// addManifests claims single keys, so that the user can add a licence, an address or further plugins.
func addManifests(s *harness.Setup, about harness.Plugin) {
	manifest := claim.Document{Path: filepath.Join(s.Top, ".claude-plugin", "plugin.json"), Format: edit.JSON}
	market := claim.Document{Path: filepath.Join(s.Top, ".claude-plugin", "marketplace.json"), Format: edit.JSON}
	name := cmp.Or(about.Name, nameIn(manifest), about.DefaultName)
	marketName := cmp.Or(nameIn(market), name)
	version := pluginVersion(s.Claims)
	owner := map[string]string{"name": name}
	suggest := func(document claim.Document, value any, key ...string) {
		c := document.Value("", key, value)
		c.Fallback = true
		s.Add(c)
	}
	s.Add(manifest.Value("", edit.Key{"name"}, name))
	suggest(manifest, version, "version")
	suggest(manifest, about.Description, "description")
	suggest(manifest, owner, "author")
	suggest(market, marketName, "name")
	suggest(market, about.Description, "metadata", "description")
	suggest(market, owner, "owner")
	shape := claim.Shape{Identity: "name", Compare: []string{"name", "source"}}
	listing := map[string]string{"name": name, "source": "./"}
	s.Add(market.Element("", "plugin "+name, edit.Key{"plugins"}, shape, listing))
	s.Note(harness.Note{Kind: harness.Next, Text: "claude plugin marketplace add " + s.Machine.Shell(s.Top)})
	s.Note(harness.Note{Kind: harness.Next, Text: "claude plugin install " + name + "@" + marketName})
}

// nameIn is the name in a manifest, or "".
func nameIn(file claim.Document) (name string) {
	target.Decode(file, &name, "name")
	return name
}

// pluginVersion changes with the content, since Claude Code updates a plugin only when its version differs.
func pluginVersion(claims []claim.Claim) string {
	var content []string
	for _, c := range claims {
		content = append(content, filepath.Base(c.Path)+c.Fingerprint())
	}
	slices.Sort(content)
	return "0.0.0-h" + fsutil.Hash([]byte(strings.Join(content, "\n")))[:12]
}
