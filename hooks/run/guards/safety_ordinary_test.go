package guards

import (
	"encoding/json"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

// TestOrdinaryCommands judges, and never runs, the commands in the scripts and docs under GUARD_ORDINARY (DIR:DIR).
// It logs every stop. Those that the policy calls for match a "rule: command" pattern in testdata/ordinary-stops.txt, and any other counts as false.
func TestOrdinaryCommands(t *testing.T) {
	const perFile, allowedShare = 200, 0.002
	roots := filepath.SplitList(os.Getenv("GUARD_ORDINARY"))
	if len(roots) == 0 {
		t.Skip("set GUARD_ORDINARY to folders of installed packages")
	}
	origins := map[string]string{}
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			// Ordering by checksum takes the same spread of a long file on each run.
			commands := commandsIn(path)
			slices.SortFunc(commands, func(a, b string) int {
				return int(crc32.ChecksumIEEE([]byte(a))>>1) - int(crc32.ChecksumIEEE([]byte(b))>>1)
			})
			for _, command := range commands[:min(len(commands), perFile)] {
				origins[command] = path
			}
			return nil
		})
	}
	p, stops, falseStops := newProject(t), 0, 0
	rightStops := strings.Split(readFile(t, "testdata/ordinary-stops.txt"), "\n")
	for _, command := range slices.Sorted(maps.Keys(origins)) {
		rules := p.rules(hooks.Event{Action: hooks.Shell, Command: command})
		if rules == "" {
			continue
		}
		isRight := slices.ContainsFunc(rightStops, func(pattern string) bool { return pattern != "" && shell.Match(pattern, rules+": "+command) })
		if stops++; !isRight {
			falseStops++
		}
		t.Logf("right=%v %s: %.300q in %s", isRight, rules, command, origins[command])
	}
	t.Logf("%d commands: %d stops, %d of them false", len(origins), stops, falseStops)
	if len(origins) == 0 || float64(falseStops) > allowedShare*float64(len(origins)) {
		t.Fail()
	}
}

func commandsIn(path string) (commands []string) {
	switch extension := filepath.Ext(path); {
	case filepath.Base(path) == "package.json":
		var manifest struct{ Scripts map[string]string }
		_ = json.Unmarshal([]byte(fsutil.ReadStart(path)), &manifest)
		return slices.Collect(maps.Values(manifest.Scripts))
	case extension == ".md":
		for i, block := range strings.Split(fsutil.ReadStart(path), "```") {
			language, code, _ := strings.Cut(block, "\n")
			if i%2 == 1 && shell.Among(strings.TrimSpace(language), "sh bash shell zsh console") {
				commands = append(commands, statements(withoutPrompts(code))...)
			}
		}
	case extension == "" || extension == ".sh" || extension == ".bash":
		text := fsutil.ReadStart(path)
		if first, _, _ := strings.Cut(text, "\n"); extension != "" || shell.Match("#!*[/ ]sh*", first) || shell.Match("#!*bash*", first) {
			return statements(text)
		}
	}
	return commands
}

// withoutPrompts keeps only the typed lines of a transcript.
func withoutPrompts(code string) string {
	var typed string
	for line := range strings.Lines(code) {
		if command, ok := strings.CutPrefix(strings.TrimSpace(line), "$ "); ok {
			typed += command + "\n"
		}
	}
	if typed == "" {
		return code
	}
	return typed
}

// statements returns the commands, pipelines and lists of a script, also from inside its blocks.
func statements(script string) (commands []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		call, isCall := stmt.Cmd.(*syntax.CallExpr)
		if _, isList := stmt.Cmd.(*syntax.BinaryCmd); !isList && (!isCall || len(call.Args) == 0) {
			return true
		}
		var text strings.Builder
		if syntax.NewPrinter().Print(&text, stmt) == nil {
			commands = append(commands, text.String())
		}
		return false
	})
	return commands
}
