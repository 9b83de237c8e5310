package content

import "playbook/internal/claim"

// Kind is one sort of item.
type Kind struct {
	Name  string     // as in `disable = ["skill:plan"]`
	Noun  string     // in messages
	Title string     // its heading in `list` and the overview; a kind without one is not listed
	Part  claim.Part // what installs it; a kind without one is never installed, and cannot be disabled

	// Folder is where a rules repo keeps these items, each under its name and Extension.
	Folder, Extension string
	// MainFile is set where an item is a folder. It is the file there that describes the item.
	MainFile string
	// Copied means that a project or a plugin gets a copy of the item's files.
	Copied bool
	// Table is set for items that are entries of a table in playbook.toml.
	Table string
	// BuiltIn lists the names, where the items are playbook's own and a repo only sets them up.
	BuiltIn func() []string
	// OpenEnded lets `disable` name an item that the repo lacks, since an adapter may add it.
	OpenEnded bool

	// load reads Folder into FileItems. It asks dropIfDisabled about each item, and gives a faulty one to skipFaulty.
	load func(*Playbook, *Kind) error
	// items describes what has been loaded.
	items func(*Playbook) []Item
	// remove takes a loaded item out again. A kind that is Copied or has a Table needs it, for the items that hold a
	// credential or are disabled.
	remove func(p *Playbook, name string)
}

// FileItems holds the items that a rules repo keeps in folders.
type FileItems struct {
	Skills    []Skill
	Agents    []Agent
	Instincts []Instinct

	automations []Automation
}

// Kinds is the table of kinds, in the order of the output. Each call makes new rows, so compare them by Name.
func Kinds() []*Kind {
	return []*Kind{{
		Name: "skill", Noun: "skill", Title: "Skills", Part: claim.Skills,
		Folder: skillsFolder, MainFile: SkillFile, Copied: true,
		load: loadSkills, items: skillItems, remove: removeSkill,
	}, {
		Name: "agent", Noun: "subagent", Title: "Subagents", Part: claim.Agents,
		Folder: agentsFolder, Extension: ".md", Copied: true,
		load: loadAgents, items: agentItems, remove: removeAgent,
	}, {
		Name: "hook", Noun: "hook", Title: "Hooks", Part: claim.Hooks, Table: "hooks",
		items: hookItems, remove: removeHook,
	}, {
		Name: "guard", Noun: "guard", Title: "Guards", Part: claim.Guards, BuiltIn: guardNames,
		items: guardItems,
	}, {
		Name: "env", Noun: "env", Part: claim.Env, Table: "env", OpenEnded: true,
		items: variableItems, remove: removeVariable,
	}, {
		Name: "timeout", Noun: "timeout", Part: claim.Timeouts, Table: "timeouts", BuiltIn: timeoutNames,
		items: timeoutItems, remove: removeTimeout,
	}, {
		Name: "mcp", Noun: "MCP server", Title: "MCP servers", Part: claim.MCP, Table: "mcp",
		items: serverItems, remove: removeServer,
	}, {
		Name: "instinct", Noun: "instinct", Title: "Instincts", Part: claim.Instincts,
		Folder: "instincts", Extension: ".yaml",
		load: loadInstincts, items: instinctItems,
	}, {
		Name: "automation", Noun: "automation", Title: "Automations",
		Folder: automationsFolder, Extension: ".md",
		load: loadAutomations, items: automationItems,
	}}
}
