package target

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"playbook/adapters/internal/inspect"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/markdown"
	"playbook/internal/receipt"
)

// Agents is a harness that keeps one file for each subagent in a folder.
type Agents struct {
	Dir       Path
	Extension string
	// NameIn reads the name that one of the user's files declares. Without it, that is the name in its frontmatter.
	NameIn func(text []byte) string
	// Render writes a subagent in the harness's format. Without it, the harness takes Claude Code's files as they are.
	Render func(*harness.Setup, content.Agent) ([]byte, error)
	// BuiltIn, if set, reports whether a subagent of this name would take the place of one of the harness's own.
	BuiltIn func(name string) bool
	// Notes, if set, tells the user of the harness's quirks before any subagent is claimed.
	Notes func(*harness.Setup)
	// Check is for a harness with a Render. One without gets the check of Claude Code's format.
	Check func(*harness.Inspection)
}

// renamePrefix keeps a subagent apart from the built-in agent of its name.
const renamePrefix = "custom-"

// Target implements Row.
func (a Agents) Target() harness.Target {
	if a.NameIn == nil {
		a.NameIn = frontmatterName
	}
	if a.Render == nil {
		a.Check = a.checkFrontmatter
	}
	return harness.Target{Install: a.install, Places: a.Dir.AsFolder, Check: a.Check}
}

// Files lists the subagents' files, in the folder and below it. What cannot be read gives the harness none either.
func (a Agents) Files(at harness.Location) []string { return FilesUnder(a.Dir.At(at), a.Extension) }

// FilesUnder lists the files with an extension that can be found below dir, which may be a link.
func FilesUnder(dir, extension string) (paths []string) {
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == extension {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// install claims a file for each subagent, unless the user has one of that name in another file.
func (a Agents) install(s *harness.Setup) error {
	if a.Notes != nil {
		a.Notes(s)
	}
	if len(s.Playbook.Agents) == 0 {
		return nil
	}
	usersFiles := a.usersFiles(s)
	for _, agent := range s.Playbook.Agents {
		path := filepath.Join(a.Dir.At(s.Location), agent.Stem()+a.Extension)
		if a.BuiltIn != nil && a.BuiltIn(agent.Name) {
			agent = renameAgent(s, agent)
		}
		if theirs := usersFiles[agent.Name]; theirs != "" && theirs != path {
			s.Skip("subagent "+agent.Name, "you have your own, %s", s.Show(theirs))
		} else if err := a.add(s, path, agent); err != nil {
			return err
		}
	}
	return nil
}

// usersFiles maps the name of each subagent that is not playbook's to its file.
func (a Agents) usersFiles(s *harness.Setup) map[string]string {
	files := map[string]string{}
	for _, path := range a.Files(s.Location) {
		isOurs := func(r receipt.Record) bool { return r.Part == claim.Agents && r.Path == path }
		if !slices.ContainsFunc(s.Records, isOurs) && !s.SetsAside(path) {
			text, _ := content.ReadHarnessText(path) // A file that cannot be read declares no name.
			files[a.NameIn(text)] = path
		}
	}
	return files
}

// renameAgent gives a subagent a name that no other in the repo has.
func renameAgent(s *harness.Setup, agent content.Agent) content.Agent {
	name := renamePrefix + agent.Name
	for slices.ContainsFunc(s.Playbook.Agents, func(other content.Agent) bool { return other.Name == name }) {
		name = renamePrefix + name
	}
	s.Inform("subagent %s is called %s, since a built-in agent has its name", agent.Name, name)
	agent.Name = name
	agent.Text = markdown.SetName(agent.Text, name)
	agent.Repaired = true
	return agent
}

// add claims the repo's own file where the harness can read that, and otherwise a file that is written for it.
func (a Agents) add(s *harness.Setup, path string, agent content.Agent) error {
	if a.Render == nil {
		for _, key := range agent.Extras {
			if key == "hooks" || key == "mcpServers" {
				noteOwnCode(s, "subagent "+agent.Name, key)
			}
		}
		if !agent.Repaired {
			return s.Mirror(claim.Agents, agent.Stem(), path, agent.File)
		}
	}
	file, err := a.write(s, filepath.Base(path), agent)
	if s.Playbook.MayBePrivate(agent.File) && s.OthersSee(path) {
		file = fsutil.Node{}
	}
	c := claim.ForEntry(claim.Agents, path, file)
	c.Item = agent.Stem()
	s.AddCopy(c, agent.File)
	return err
}

func (a Agents) write(s *harness.Setup, name string, agent content.Agent) (fsutil.Node, error) {
	if a.Render != nil {
		text, err := a.Render(s, agent)
		return fsutil.NewFile(claim.Seal(name, text), 0o666), err
	}
	if !s.Shared() {
		return fsutil.NewFile(agent.Text, 0o666), nil
	}
	// Copy knows what others may be given, also of a file that is a link.
	file, err := s.Playbook.Copy(agent.File)
	file.Content = agent.Text
	return file, err
}

func frontmatterName(text []byte) string {
	var header struct {
		Name string `yaml:"name"`
	}
	_, _, _ = markdown.DecodeFrontmatterLoosely(text, &header) // A broken header declares nothing.
	return header.Name
}

// LimitsTools reports whether a subagent may use only the tools that it lists.
func LimitsTools(agent content.Agent) bool {
	return len(agent.Tools) > 0 && !slices.Contains(agent.Tools, "*")
}

// MarkdownAgent writes a subagent as a header and its instructions, and reports what it goes without.
func MarkdownAgent(s *harness.Setup, agent content.Agent, header any, missingTools []string) ([]byte, error) {
	var lost []string
	for _, tool := range missingTools {
		lost = append(lost, "tool "+tool)
	}
	SkipAgentSettings(s, agent, lost)
	text, err := yaml.Marshal(header)
	body := strings.TrimSpace(cmp.Or(agent.Body, agent.Description))
	return fmt.Appendf(nil, "---\n%s%s---\n%s\n", AgentHeading, text, body), err
}

// AgentHeading is the comment that a generated subagent starts with.
const AgentHeading = "# Generated by playbook. Edit the subagent in the rules repo.\n"

// SkipAgentSettings reports what a generated subagent goes without: its model, what is in lost, and its other keys.
func SkipAgentSettings(s *harness.Setup, agent content.Agent, lost []string) {
	lost = slices.Concat(lost, agent.Extras)
	if agent.Model != "" && agent.Model != "inherit" {
		lost = slices.Insert(lost, 0, "model")
	}
	if len(lost) > 0 {
		s.Skip(strings.Join(lost, ", ")+" of subagent "+agent.Name, "%s has no such setting", s.Identity.Title)
	}
}

// checkFrontmatter finds the files that the harness passes over, and a project's that hide one of playbook's.
func (a Agents) checkFrontmatter(in *harness.Inspection) {
	usersFiles := map[string]string{}
	for _, scope := range in.Scopes() {
		for _, path := range a.Files(scope) {
			if filepath.Base(path) == "README.md" || !fsutil.Exists(path) {
				continue
			}
			text, ok := in.ReadText(path)
			if !ok {
				continue
			}
			name := a.NameIn(text)
			switch {
			case !hasKey(text, "name") || !hasKey(text, "description"):
				failure := fault.New("has no name or no description, so %s passes over it", in.Identity.Title)
				in.Report(in.LevelOf(path), "agent-ignored", failure.In(path).Try("Give its frontmatter both."))
			case !scope.Shared():
				usersFiles[name] = path
			case in.Owns(usersFiles[name]) && inspect.Differs(usersFiles[name], path):
				failure := fault.New("takes the place of %s here", in.Show(usersFiles[name])).In(path)
				in.Report(harness.Warning, "agent-ignored", failure.Try("Rename one of the two, if that is not meant."))
			}
		}
	}
}

// hasKey looks by line, since the harness forgives frontmatter that is not quite YAML.
func hasKey(text []byte, key string) bool {
	header, _, _ := markdown.SplitFrontmatter(text)
	return strings.Contains("\n"+string(header), "\n"+key+":")
}
