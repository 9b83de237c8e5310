package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Each has a small, a large and a ten times larger size.
var (
	skillCounts  = []int{6, 500, 5_000}
	projectSizes = []int{100, 10_000, 100_000}
)

// tree is files by their relative paths.
type tree map[string]string

func (t tree) write(dir string) string {
	for name, text := range t {
		write(filepath.Join(dir, name), text)
	}
	return dir
}

// add puts another tree under a prefix.
func (t tree) add(prefix string, other tree) tree {
	for name, text := range other {
		t[prefix+name] = text
	}
	return t
}

// object is JSON that is only ever written.
type object = map[string]any

func encode(value any) string { return string(must(json.Marshal(value))) }

func prose(topic string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%d. For %s, read the code first, make one small change and run the tests.\n", i+1, topic)
	}
	return text.String()
}

func sharedRules() string { return "# Rules\n\n" + prose("every task", 35) }

// skillFiles has one SKILL.md of about 2 KB for each skill.
func skillFiles(skills int) tree {
	files := tree{}
	for i := range skills {
		name := fmt.Sprintf("skill-%04d", i)
		files[name+"/SKILL.md"] = fmt.Sprintf("---\nname: %s\ndescription: Use for tasks of kind %d.\n---\n%s", name, i, prose(name, 25))
	}
	return files
}

// rulesRepo uses the parts that most repos have.
func rulesRepo(skills int) tree {
	return tree{
		"AGENTS.md":            sharedRules(),
		".gitignore":           "*.local.md\n*.local.toml\n",
		"profiles/work.md":     prose("work", 5),
		"profiles/personal.md": prose("a side project", 5),
		"agents/reviewer.md":   "---\nname: reviewer\ndescription: Reviews a change.\ntools: Read, Grep\n---\n" + prose("a review", 15),
		"playbook.toml": `[env]
TEAM = "platform"

[hooks.audit]
event = "PreToolUse"
matcher = "Bash"
command = "cat >/dev/null"

[mcp.docs]
command = "cat"

[permissions]
deny = ["Bash(terraform apply *)"]
`,
	}.add("skills/", skillFiles(skills))
}

// livedInHome has a skill, rules, and three settings files of about this many bytes each.
func livedInHome(size int) tree {
	var allowed []string
	var config strings.Builder
	projects := object{}
	for i := range size / 50 {
		allowed = append(allowed, fmt.Sprintf("Bash(npm run task-%07d --workspace *)", i))
		fmt.Fprintf(&config, "[projects.\"/src/%07d\"]\ntrust_level = \"trusted\"\n", i)
		if i%3 == 0 {
			projects[fmt.Sprintf("/src/%07d", i)] = object{"allowedTools": []string{}, "hasTrustDialogAccepted": true, "lastCost": i, "mcpServers": object{}}
		}
	}
	indent := func(value object) string { return string(must(json.MarshalIndent(value, "", "  "))) + "\n" }
	return tree{
		".claude/CLAUDE.md":            prose("my own work", 10),
		".claude/skills/mine/SKILL.md": "---\nname: mine\ndescription: My own skill.\n---\n" + prose("mine", 5),
		".claude/settings.json":        indent(object{"permissions": object{"allow": allowed}}),
		".claude.json":                 indent(object{"projects": projects}),
		".codex/config.toml":           config.String(),
	}
}

func sourceCode(seed, functions int) string {
	var text strings.Builder
	for i := range functions {
		fmt.Fprintf(&text, "def total_%d_%d(items):\n    \"\"\"Add up the prices.\"\"\"\n    return sum(item.price for item in items)\n\n", seed, i)
	}
	return text.String()
}

// sourceFiles are about 1 KB each, and one in 200 is over the target of lines.
func sourceFiles(files int) tree {
	sources := tree{}
	for i := range files {
		functions := 10
		if i%200 == 0 {
			functions = 100
		}
		sources[fmt.Sprintf("part%03d/module%02d.py", i/100, i%100)] = sourceCode(i, functions)
	}
	return sources
}

// projectOf is a git repo with this many files and a tenth as many commits, which the groups share.
func (b *bench) projectOf(files int) string {
	if b.projects[files] == "" {
		b.projects[files] = b.gitRepo(tree{"pyproject.toml": "[project]\nname = \"shop\"\n"}.add("src/", sourceFiles(files)), files/10)
	}
	return b.projects[files]
}

const pushedRef = "refs/remotes/origin/topic"

// gitRepo commits the files on a branch called topic, which counts as pushed. Each later commit rewrites a page of notes.
func (b *bench) gitRepo(files tree, commits int) string {
	var stream bytes.Buffer
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/topic\ncommitter bench <bench@example.com> %d +0000\ndata 6\nChange\n", 1_700_000_000+i)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(files[name]), files[name])
		}
		files = tree{fmt.Sprintf("notes/%d.md", i%50): prose(fmt.Sprint("change ", i), 10)}
	}
	w := b.newWorld("repo")
	w.exec("git", "init", "--quiet", "--initial-branch=topic", "repo")
	w.dir = filepath.Join(w.root, "repo")
	probe{world: w, args: []string{"git", "fast-import", "--quiet"}, stdin: stream.String()}.run()
	w.exec("git", "update-ref", pushedRef, "topic")
	w.exec("git", "config", "gc.auto", "0")
	w.exec("git", "checkout", "--quiet", "--force")
	w.flush()
	// Until the index is younger than the files, git reads them all again on every status.
	w.exec("git", "update-index", "--really-refresh", "--force-write-index")
	return w.dir
}
