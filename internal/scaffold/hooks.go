package scaffold

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"playbook/internal/compose"
	"playbook/internal/disk"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// hook is a [hooks.NAME] table.
type hook struct {
	Event     string   `toml:"event"`
	Matcher   string   `toml:"matcher,omitempty"`
	Command   string   `toml:"command"`
	Timeout   string   `toml:"timeout,omitempty"`
	Harnesses []string `toml:"harnesses"`
}

// carryHook keeps a hook to the harnesses that have it, since it was written for their payloads.
func (m *Move) carryHook(b harness.Belonging) (name, stays string) {
	command, scripts, stays := m.moveScripts(b.Hook.Command, filepath.Join(filepath.Dir(b.Path), "hooks"))
	if stays != "" {
		return "", stays
	}
	maps.Copy(m.Repo, scripts)
	carried := &hook{Event: b.Hook.Event, Matcher: b.Hook.Matcher, Command: command, Harnesses: []string{b.Owner}}
	if b.Hook.Timeout > 0 {
		carried.Timeout = time.Duration(b.Hook.Timeout).String()
	}
	base := b.Hook.Event
	if files := (compose.Hook{Command: command}).Files(); files != nil {
		base = cmp.Or(stem(files[0]), base)
	}
	for n := 1; ; n++ {
		if name = strings.ToLower(base); n > 1 {
			name += "-" + strconv.Itoa(n)
		}
		switch other := m.hooks[name]; {
		case other == nil:
			m.hooks[name] = carried
		case other.Event != carried.Event || other.Matcher != carried.Matcher || other.Command != command || other.Timeout != carried.Timeout:
			continue
		case !slices.Contains(other.Harnesses, b.Owner):
			other.Harnesses = append(other.Harnesses, b.Owner)
		}
		return name, ""
	}
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// moveScripts points a command at copies of the scripts that it names in dir, and of the neighbours that those mention.
// A command that names anything else there keeps using the folder itself.
func (m *Move) moveScripts(command, dir string) (moved string, scripts Repo, stays string) {
	spellings := []string{regexp.QuoteMeta(dir)}
	if rest, inside := machine.Within(m.machine.Home, dir); inside {
		spellings = append(spellings, `(?:~|\$HOME|\$\{HOME\}|"\$HOME"|"\$\{HOME\}")/`+regexp.QuoteMeta(filepath.ToSlash(rest)))
	}
	moved = regexp.MustCompile(`(^|[\s"'=(;&|])(?:`+strings.Join(spellings, "|")+`)/`).ReplaceAllString(command, "${1}"+compose.RepoMark+"/hooks/")
	files := compose.Hook{Command: moved}.Files()
	if len(files) != strings.Count(moved, compose.RepoMark) {
		return command, nil, ""
	}
	var wanted []string
	for _, file := range files {
		inDir := strings.TrimPrefix(filepath.ToSlash(file), "hooks/")
		if isOutput(inDir) || !disk.Exists(filepath.Join(dir, inDir)) {
			return command, nil, ""
		}
		top, _, _ := strings.Cut(inDir, "/")
		wanted = append(wanted, top)
	}
	neighbours, _ := os.ReadDir(dir)
	scripts = Repo{}
	for i := 0; i < len(wanted); i++ {
		node, problem := compose.Portable(filepath.Join(dir, wanted[i]))
		if problem != "" {
			return "", nil, problem
		}
		name := "hooks/" + wanted[i]
		if other, taken := m.Repo[name]; taken && !other.Equal(node) {
			return "", nil, "the repo has another " + name
		}
		scripts[name] = node
		for _, neighbour := range neighbours {
			if name := neighbour.Name(); !slices.Contains(wanted, name) && !isOutput(name) && !disk.IsLitter(name) && mentions(node, name) {
				wanted = append(wanted, name)
			}
		}
	}
	return moved, scripts, ""
}

// isOutput reports whether a name is that of something that hooks write.
func isOutput(name string) bool {
	return name == "logs" || slices.Contains([]string{".log", ".jsonl"}, filepath.Ext(name))
}

// mentions looks for a file's name, or for the word by which a module is imported.
func mentions(script disk.Node, name string) (found bool) {
	word := regexp.MustCompile(`(?:^|[^\w-])` + regexp.QuoteMeta(strings.ToValidUTF8(cmp.Or(stem(name), name), "")) + `(?:$|[^\w-])`)
	script.Walk("", func(_ string, leaf disk.Node) { found = found || word.Match(leaf.Content) })
	return found
}
