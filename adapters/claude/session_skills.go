package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"playbook/internal/markdown"
)

const (
	maxAgentDepth = 4
	maxAgentBytes = 1 << 20
)

// SkillBytes implements hooks.Session. A project's agent beats the user's, and the user's skill beats a project's.
func (s *session) SkillBytes(agentType string) int {
	user := s.machine.Abs(cmp.Or(s.machine.Getenv(variable), "~/.claude"))
	project := filepath.Join(cmp.Or(s.machine.Getenv(projectVariable), s.cwd), ".claude")
	skills, found := agentSkills(filepath.Join(project, "agents"), agentType, maxAgentDepth)
	if !found {
		skills, _ = agentSkills(filepath.Join(user, "agents"), agentType, maxAgentDepth)
	}
	slices.Sort(skills)
	total := 0
	for _, skill := range slices.Compact(skills) {
		for _, root := range []string{user, project} {
			if info, err := os.Stat(filepath.Join(root, "skills", skill, "SKILL.md")); err == nil {
				total += int(info.Size())
				break
			}
		}
	}
	return total
}

// agentSkills finds an agent by the name in its frontmatter, through links and subfolders.
func agentSkills(dir, name string, depth int) (skills []string, found bool) {
	entries, _ := os.ReadDir(dir) // no folder, no agents
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		switch {
		case info.IsDir() && depth > 0:
			skills, found = agentSkills(path, name, depth-1)
		case info.Mode().IsRegular() && strings.HasSuffix(path, ".md") && info.Size() <= maxAgentBytes:
			skills, found = declaredSkills(path, name)
		}
		if found {
			return skills, true
		}
	}
	return nil, false
}

func declaredSkills(path, name string) (skills []string, found bool) {
	text, _ := os.ReadFile(path) // an unreadable file declares nothing
	header, _, _ := markdown.SplitFrontmatter(text)
	// Descriptions are often invalid YAML that Claude Code accepts, so only the two keys are parsed.
	var wanted strings.Builder
	keep := false
	for line := range strings.Lines(string(header)) {
		if !strings.ContainsAny(line[:1], " \t-#]\r\n") {
			keep = strings.HasPrefix(line, "name:") || strings.HasPrefix(line, "skills:")
		}
		if keep {
			wanted.WriteString(line)
		}
	}
	var agent struct {
		Name   string    `yaml:"name"`
		Skills yaml.Node `yaml:"skills"`
	}
	_, err := markdown.DecodeFrontmatter([]byte("---\n"+wanted.String()+"---\n"), &agent)
	if err != nil || agent.Name != name {
		return nil, false
	}
	skills = strings.Fields(strings.ReplaceAll(agent.Skills.Value, ",", " "))
	for _, item := range agent.Skills.Content {
		skills = append(skills, item.Value)
	}
	return skills, true
}
