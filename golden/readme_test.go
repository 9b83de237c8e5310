package golden

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"playbook/golden/rig"
)

func readmeBlocks(t *testing.T, language string) (blocks []string) {
	text, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, match[1])
	}
	if blocks == nil {
		t.Fatalf("the README has no %s block", language)
	}
	return blocks
}

// newcomer returns a shell at the top of the repo, with an empty home and the Go caches of the test.
func newcomer(t *testing.T) func(script string) string {
	home := t.TempDir()
	settings, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	values := strings.Split(string(settings), "\n")
	env := append(rig.Environ(home), "PROJECT="+t.TempDir(), "GOCACHE="+values[0], "GOMODCACHE="+values[1],
		"GOFLAGS=-buildvcs=false", "GOPROXY=off", "CGO_ENABLED=0", "TEST_TELEMETRY_DIR="+filepath.Join(os.DevNull, "off"))
	run := func(script string) string {
		shell := exec.Command("sh", "-ec", `PATH="$HOME/go/bin:$PATH:$0/bin"`+"\n"+script, values[2])
		shell.Dir, shell.Env = "..", env
		output, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%s\n%v\n%s", script, err, output)
		}
		return string(output)
	}
	t.Cleanup(func() { run("playbook uninstall --purge") })
	return run
}

func TestReadmeCommandsWork(t *testing.T) {
	for _, block := range readmeBlocks(t, "sh") {
		run := newcomer(t)
		// git's own configuration sends the README's URL to a local repo.
		run(`playbook init ~/owner/rules.git; cd ~/owner/rules.git; git init -q; git add -A; git commit -qm rules
			git config --global url.file://$HOME/.insteadOf https://github.com/`)
		if output := run(block); !strings.Contains(output, "Installed profile work") {
			t.Errorf("%s installed nothing:\n%s", block, output)
		}
	}
}

func TestReadmeShowsRealOutput(t *testing.T) {
	run := newcomer(t)
	run(`mkdir ~/.claude ~/.codex; echo Mine. >~/.claude/CLAUDE.md; echo '{"env": {"MCP_TIMEOUT": "60000"}}' >~/.claude/settings.json`)
	for _, example := range strings.Split("\n"+readmeBlocks(t, "console")[0], "\n$ ")[1:] {
		command, shown, _ := strings.Cut(example, "\n")
		pattern := strings.ReplaceAll(regexp.QuoteMeta("\n"+strings.TrimSuffix(shown, "\n")+"\n"), "\n…\n", "\n(.*\n)*")
		if output := run(command); !regexp.MustCompile(`\A` + pattern + `\z`).MatchString("\n" + output) {
			t.Errorf("%s prints:\n%s", command, output)
		}
	}
}

func TestDocsLinkToWhatExists(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	link, punctuation := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`[^\w \n#-]`)
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target := text
			if match[1] != "" {
				target, err = os.ReadFile(filepath.Join(filepath.Dir(page), match[1]))
			}
			headings := strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(string(target), "")), " ", "-")
			if err != nil || match[2] != "" && !strings.Contains(headings, "#-"+match[2]+"\n") {
				t.Errorf("%s: the link %s leads nowhere", page, match[0])
				err = nil
			}
		}
	}
}
