package golden

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"playbook/adapters"
	"playbook/golden/rig"
	"playbook/internal/check/validate"
	"playbook/internal/harness"
)

const schemaFile = "../playbook.schema.json"

func TestSchemaFileIsCurrent(t *testing.T) {
	committed, _ := os.ReadFile(schemaFile)
	if rig.NewSandbox(t).Playbook("schema") != string(committed) {
		t.Error("the settings have changed: go run ./cmd/playbook schema > playbook.schema.json")
	}
}

func TestSchemaAgreesWithValidate(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	starter, _ := os.ReadFile("../playbook/playbook.toml")
	examples := regexp.MustCompile(`(?m)^# |\{repo\}/`).ReplaceAllString(string(starter), "")
	for text, valid := range map[string]bool{
		examples:                                       true,
		"[bb]\nrules = 'pointer'":                      true,
		"[timeouts]\nshell = '1m30s'":                  true,
		"[ledger]\nenabled = false":                    true,
		"[bb]\nrules = 'half'":                         false,
		"[timeouts]\nshell = 'soon'":                   false,
		"[guards.file-size]\ntarget = -1":              false,
		"[env]\nTEAM = 1":                              false,
		"inline_traked = true":                         false,
		"[[guards.commands.rules]]\nx = 1":             false,
		"[hooks.a]\nevent = 'Stopp'\ncommand = 'true'": false,
		"[mcp.a]\ncommand = 'a'\nharnesses = ['vim']":  false,
	} {
		var values map[string]any
		dir := t.TempDir()
		if err := errors.Join(toml.Unmarshal([]byte(text), &values), os.WriteFile(filepath.Join(dir, "playbook.toml"), []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(values); (err == nil) != valid {
			t.Errorf("the schema says %v of\n%s", err, text)
		}
		result, err := validate.Repo(dir, adapters.All())
		if broken := len(result.Findings) > 0 && result.Findings[0].Level == harness.Broken; err != nil || broken == valid {
			t.Errorf("validate says %v, %v of\n%s", result.Findings, err, text)
		}
	}
}
