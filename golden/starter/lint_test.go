// Package starter tests the starter rules repo with the real programs that read it.
package starter

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"playbook/golden/rig"
)

func TestMain(m *testing.M) { rig.MainIsolated(m) }

// findings maps a sample file to the rule that must flag it.
type findings map[string]string

type lintCase struct {
	linter, sample string
	args           []string
	clean          string              // the argument that selects the clean files
	runs           map[string]findings // by the argument that selects the files
}

var lintCases = []lintCase{
	{"biome", "typescript", []string{"lint", "--reporter=github", "--error-on-warnings"}, "clean", map[string]findings{".": {
		"dropped_await.ts":     "noFloatingPromises",
		"misused_promise.ts":   "noMisusedPromises",
		"unresolved_import.ts": "noUnresolvedImports",
		"undeclared_import.ts": "noUndeclaredDependencies",
		"any.ts":               "noExplicitAny",
		"unsafe_use.ts":        "noUnsafeMemberAccess",
		"ts_ignore.ts":         "noTsIgnore",
		"biome_suppression.ts": "suppressions/parse",
		"complexity.ts":        "noExcessiveCognitiveComplexity",
	}}},
	{"eslint", "typescript", []string{"--max-warnings=0", "--format=./one-line.cjs"}, "clean", map[string]findings{".": {
		"dropped_await.ts":      "no-floating-promises",
		"misused_promise.ts":    "no-misused-promises",
		"unresolved_import.ts":  "no-unresolved",
		"undeclared_import.ts":  "no-extraneous-dependencies",
		"any.ts":                "no-explicit-any",
		"unsafe_use.ts":         "no-unsafe-member-access",
		"ts_ignore.ts":          "ban-ts-comment",
		"eslint_suppression.ts": "require-description",
		"complexity.ts":         "cognitive-complexity",
	}}},
	{"ruff", "python", []string{"check", "--output-format=github"}, "clean", map[string]findings{".": {
		"dropped_task.py":   "RUF006",
		"missing_import.py": "F821",
		"any.py":            "ANN401",
		"noqa.py":           "PGH004",
		"type_ignore.py":    "PGH003",
		"complexity.py":     "C901",
	}}},
	{"pyright", "python", []string{"--warnings"}, "clean", map[string]findings{".": {
		"dropped_await.py":     "reportUnusedCoroutine",
		"misused_coroutine.py": "reportUnnecessaryComparison",
		"unresolved_import.py": "reportMissingImports",
		"unsafe_use.py":        "reportUnknownMemberType",
	}}},
	{"golangci-lint", "go", []string{"run", "--allow-parallel-runners"}, "./clean", map[string]findings{
		".": {
			"dropped_error.go":   "errcheck",
			"swallowed_error.go": "nilerr",
			"unsafe_use.go":      "forcetypeassert",
			"suppression.go":     "nolintlint",
			"complexity.go":      "gocognit",
		},
		"./imports": {"undeclared_import.go": "typecheck"},
	}},
}

// longFiles are clean files that any cap on the lines of a file or a function would flag.
var longFiles = map[string]txtar.File{
	"typescript": {Name: "clean/long.ts", Data: []byte("export function long(): void {\n" + strings.Repeat("  console.log(1);\n", 1200) + "}\n")},
	"python":     {Name: "clean/long.py", Data: []byte("def long() -> None:\n" + strings.Repeat("    print(1)\n", 1200))},
	"go":         {Name: "clean/long.go", Data: []byte("package clean\n\nfunc Long() {\n" + strings.Repeat("\tprintln(1)\n", 1200) + "}\n")},
}

func TestLintTemplates(t *testing.T) {
	for _, c := range lintCases {
		t.Run(c.linter, func(t *testing.T) {
			t.Parallel()
			linter := rig.Tool(t, c.linter)
			box := sampleProject(t, c.sample)
			box.Playbook("adopt", "--apply", c.linter)
			box.Exec(linter, append(c.args, c.clean)...)
			for target, want := range c.runs {
				output, err := box.Command(linter, append(c.args, target)...).CombinedOutput()
				if err == nil {
					t.Errorf("the mistakes in %s pass", target)
				}
				for file, rule := range want {
					if !flagged(string(output), file, rule) {
						t.Errorf("%s is not flagged with %s", file, rule)
					}
				}
				if t.Failed() {
					t.Logf("%s", output)
				}
			}
		})
	}
}

func flagged(output, file, rule string) bool {
	named := regexp.MustCompile(`\b` + regexp.QuoteMeta(file))
	// An indented line goes on with the finding above it.
	for finding := range strings.Lines(strings.NewReplacer("\n \u00a0", " ", "\n\t", " ").Replace(output)) {
		if named.MatchString(finding) && strings.Contains(finding, rule) {
			return true
		}
	}
	return false
}

func sampleProject(t *testing.T, name string) *rig.Sandbox {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	box := rig.NewSandbox(t)
	for _, file := range append(archive.Files, longFiles[name]) {
		box.Write(file.Name, string(file.Data))
	}
	switch name {
	case "typescript":
		if err := os.Symlink(rig.NodeModules(t), box.Path("node_modules")); err != nil {
			t.Fatal(err)
		}
	case "go":
		goEnv, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
		if err != nil {
			t.Fatal(err)
		}
		root, cache, _ := strings.Cut(strings.TrimSpace(string(goEnv)), "\n")
		box.Env = append(box.Env, "PATH="+filepath.Join(root, "bin")+":/usr/bin:/bin", "GOCACHE="+cache, "GOPROXY=off", "CGO_ENABLED=0")
	}
	return box
}
