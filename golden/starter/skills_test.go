package starter

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/markdown"
)

var skillNames = []string{
	"adopt-project", "audit", "commit", "commit-push-pr", "delegate", "dream", "factory",
	"fanout", "new-project", "oneshot", "reflect", "remember", "tidy", "triage",
}

func skillFiles(t *testing.T) map[string]string { return starterFiles(t, "skills/*/SKILL.md") }

// bb's rules for a skill are the strictest of any harness.
func TestSkillsSuitEveryHarness(t *testing.T) {
	valid := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	ownedByBB := []string{"bb-cli", "bb-plugin-authoring", "skill-creator", "submit-a-plugin", "automations"}
	var names []string
	for file, text := range skillFiles(t) {
		var skill struct{ Name, Description string }
		if _, err := markdown.DecodeFrontmatter([]byte(text), &skill); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		if skill.Name != path.Base(path.Dir(file)) || !valid.MatchString(skill.Name) || len(skill.Name) > 64 || slices.Contains(ownedByBB, skill.Name) {
			t.Errorf("%s has the name %q", file, skill.Name)
		}
		if skill.Description == "" || len(skill.Description) > 1024 {
			t.Errorf("%s has a description of %d bytes", file, len(skill.Description))
		}
		names = append(names, skill.Name)
	}
	if slices.Sort(names); !slices.Equal(names, skillNames) {
		t.Errorf("the skills are %v", names)
	}
}

func TestSizes(t *testing.T) {
	for file, limit := range map[string]int{"AGENTS.md": 3000, "automations/factory-sweep.md": 8000} {
		if size := len(starterFiles(t, file)[file]); size >= limit {
			t.Errorf("%s has %d bytes, and the limit is %d", file, size, limit)
		}
	}
}

func TestSettingsSetNothing(t *testing.T) {
	var settings map[string]any
	if err := toml.Unmarshal([]byte(starterFiles(t, "playbook.toml")["playbook.toml"]), &settings); err != nil || len(settings) > 0 {
		t.Errorf("playbook.toml sets %v: %v", settings, err)
	}
}

func TestCitedRulesAndSkillsExist(t *testing.T) {
	files := starterFiles(t, "AGENTS.md", "skills/*/SKILL.md")
	rule, skill := regexp.MustCompile(`rule "([^"]+)"`), regexp.MustCompile("`([a-z-]+)` skill")
	for file, text := range files {
		text = strings.Join(strings.Fields(text), " ")
		for _, cited := range rule.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(files["AGENTS.md"], "**"+cited[1]+".**") {
				t.Errorf("%s cites the missing %s", file, cited[0])
			}
		}
		for _, cited := range skill.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(skillNames, cited[1]) {
				t.Errorf("%s cites the missing %s", file, cited[0])
			}
		}
	}
}
