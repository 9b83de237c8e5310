package harness

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/compose"
	"playbook/internal/disk"
	"playbook/internal/frontmatter"
)

// AgentFolder is where a harness keeps one file for each subagent.
type AgentFolder struct {
	Dir       string
	Extension string
	// NameIn reads the name that one of the user's files declares.
	NameIn func(text []byte) string
	// Render writes a subagent in the harness's format. Without it, the repo's file is taken as it is.
	Render func(*Setup, compose.Agent) ([]byte, error)
}

// Install claims a file for each subagent, unless the user has one of that name in another file.
func (f AgentFolder) Install(s *Setup) error {
	if len(s.Playbook.Agents) == 0 {
		return nil
	}
	theirs := f.usersAgents(s)
	for _, agent := range s.Playbook.Agents {
		path := filepath.Join(f.Dir, strings.TrimSuffix(filepath.Base(agent.File), ".md")+f.Extension)
		var err error
		switch {
		case theirs[agent.Name] != "" && theirs[agent.Name] != path:
			s.Skip("subagent "+agent.Name, "you have your own, %s", s.Show(theirs[agent.Name]))
		case f.Render == nil:
			err = s.Mirror(claim.Agents, path, agent.File)
		default:
			var text []byte
			text, err = f.Render(s, agent)
			c := claim.ForEntry(claim.Agents, path, disk.NewFile(text, 0o666))
			if s.Playbook.Ignored(agent.File) && (s.Project != "" || s.Exposed(path)) {
				c.Node = disk.Node{}
			}
			s.addCopy(c, agent.File)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// usersAgents maps the name of each subagent that is not playbook's to its file.
func (f AgentFolder) usersAgents(s *Setup) map[string]string {
	var ours []string
	for _, record := range s.Records {
		if record.Part == claim.Agents {
			ours = append(ours, record.Path)
		}
	}
	files := map[string]string{}
	// A file that cannot be read gives the harness no subagent either.
	_ = filepath.WalkDir(f.Dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == f.Extension && !slices.Contains(ours, path) {
			text, _ := compose.ReadText(path)
			files[f.NameIn(text)] = path
		}
		return nil
	})
	return files
}

// FrontmatterName is AgentFolder.NameIn for Markdown.
func FrontmatterName(text []byte) string {
	var header struct {
		Name string `yaml:"name"`
	}
	_, _ = frontmatter.Decode(text, &header) // A broken header declares nothing.
	return header.Name
}
