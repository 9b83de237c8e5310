package content

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	maxSearchDepth   = 7
	maxSearchFolders = 20_000
	// smallRepo is how many folders are searched before it pays to ask git which ones it ignores.
	smallRepo = 200
)

// search looks through a repo for content in places that playbook does not read. It goes by names, and never enters
// an installed skill, so that it costs little in a repo where all is in its place.
type search struct {
	*Playbook
	// declared means that the repo is made for playbook, so its hidden folders are for work on the repo itself.
	declared bool
	folders  int // entered so far
	found    []leftOutFile
}

// folder is one that is being searched.
type folder struct {
	path    string // from the top, with slashes
	entries []fs.DirEntry
	// announces is the kind of content that the folder's name, or that of one above it, announces.
	announces *leftOutKind
	// inProse marks documentation and the inside of a skill, where commands/ or rules/ is only a chapter.
	inProse bool
}

func (f folder) has(name string) bool {
	return slices.ContainsFunc(f.entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// isLayoutRoot reports whether content is laid out from here, as in a plugin.
func (f folder) isLayoutRoot() bool {
	if f.path == "." || isHidden(path.Base(f.path)) || path.Base(path.Dir(f.path)) == "plugins" {
		return true
	}
	return f.has(skillsFolder) || f.has(PluginFolder)
}

// findStrays lists what looks like content, in places that playbook does not read.
func (p *Playbook) findStrays() []leftOutFile {
	s := &search{Playbook: p, declared: p.Profiles != nil || p.tree.exists(settingsFile)}
	s.enter(folder{path: "."})
	s.look(folder{path: skillsFolder, entries: p.notSkills})
	if s.folders > maxSearchFolders {
		p.warn("only the first %d folders were searched for content that is not installed", maxSearchFolders)
	}
	return s.found
}

func (s *search) enter(f folder) {
	dir := f.path
	s.folders++
	if s.folders > maxSearchFolders || strings.Count(dir, "/") >= maxSearchDepth {
		return
	}
	if s.folders > smallRepo && s.IsKnownPrivate(dir) {
		return
	}
	f.entries, _ = s.tree.entries(dir) // What cannot be read could not be installed either.
	isSkill := dir != "." && f.has(SkillFile)
	f.inProse = f.inProse || isSkill || path.Base(dir) == "docs"
	switch {
	case dir == ".":
		s.look(f)
	case f.has(".playbook-export.json"): // made from this repo
	case f.has(settingsFile):
		s.otherRepos = append(s.otherRepos, dir)
	default:
		before := len(s.found)
		s.look(f)
		if len(s.found) == before && f.has(PluginFolder) {
			s.found = append(s.found, leftOutFile{strayPlugin, dir})
		}
	}
}

func (s *search) look(f folder) {
	atRoot := f.isLayoutRoot()
	for _, entry := range f.entries {
		name := entry.Name()
		at := path.Join(f.path, name)
		holds := f.announces
		if holds == nil && (atRoot || !f.inProse) {
			holds = announcedBy(name)
		}
		// Only such a link is followed. Others mirror what is found anyway.
		linkedFolder := f.path == "." && holds != nil && isLinkEntry(entry)
		if entry.IsDir() || linkedFolder {
			if !s.passesOver(at) {
				s.enter(folder{path: at, announces: holds, inProse: f.inProse})
			}
		} else if kind := s.classify(f, name, atRoot); kind != nil {
			s.found = append(s.found, leftOutFile{kind, at})
		}
	}
}

func (s *search) passesOver(dir string) bool {
	if !strings.Contains(dir, "/") && IsRootName(dir) {
		return dir != agentsFolder && dir != scriptsFolder // These two may hold more than playbook reads.
	}
	if s.declared && isHidden(dir) {
		return true
	}
	name := path.Base(dir)
	isTests := slices.Contains([]string{"test", "tests", "__tests__", "testdata", "fixtures"}, name)
	return isToolFolder(name) || isTests && !s.tree.exists(dir+"/"+SkillFile)
}

func isToolFolder(name string) bool {
	return slices.Contains([]string{".git", ".playbook", ".venv", ".vscode", "node_modules", "__pycache__"}, name)
}

func announcedBy(name string) *leftOutKind {
	switch name {
	case "commands", "command":
		return strayCommand
	case "agents", "subagents":
		return straySubagent
	case "rules", "instructions":
		return strayRule
	case "output-styles":
		return strayStyle
	case "hooks":
		return strayScript
	}
	return nil
}

func (s *search) classify(f folder, name string, atRoot bool) *leftOutKind {
	extension := strings.ToLower(path.Ext(name))
	switch {
	case isReadme(name) || IsOverlay(name):
		return nil
	case strings.EqualFold(name, SkillFile), f.path == skillsFolder && extension == ".md":
		return straySkill
	case name == "hooks.json" && (atRoot || f.announces == strayScript):
		return strayHooks
	case f.announces == strayScript:
		return f.announces.when(f.path == scriptsFolder && isScript(extension))
	case f.path == agentsFolder && extension == ".md":
		return nil // It is installed, or named as faulty.
	case f.announces != nil:
		return f.announces.when(slices.Contains([]string{".md", ".mdc", ".toml", ".cursorrules"}, extension))
	case strings.HasSuffix(name, ".prompt.md"):
		return strayCommand
	case atRoot:
		return s.classifyAtRoot(f, name)
	}
	return nil
}

func isScript(extension string) bool {
	return slices.Contains([]string{".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".ps1"}, extension)
}

func (s *search) classifyAtRoot(f folder, name string) *leftOutKind {
	switch name {
	case ".mcp.json", "mcp.json":
		return strayServers.when(!f.has(".playbook")) // A project install wrote it.
	case "settings.json":
		return straySettings
	case "CLAUDE.md", "GEMINI.md", ".cursorrules":
		// Beside an AGENTS.md, these are its copies for other tools.
		return strayRule.when(f.path == "." && !f.has(rulesFile) && !s.declared)
	case "plugin.json", "gemini-extension.json":
		return s.inlineKind(path.Join(f.path, name))
	}
	return nil
}

// inlineKind says whether a manifest itself defines servers or hooks, and does not just name their files.
func (s *search) inlineKind(manifest string) *leftOutKind {
	var inline struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
		Hooks   map[string]json.RawMessage `json:"hooks"`
	}
	text, _ := s.tree.text(manifest)
	_ = json.Unmarshal(text, &inline) // A path in place of a table leaves that field empty.
	if len(inline.Servers) > 0 {
		return strayServers
	}
	return strayHooks.when(len(inline.Hooks) > 0)
}
