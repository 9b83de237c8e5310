package golden

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// fakebb puts a bb on the PATH. It keeps its automations in $WORK/bb.json, logs to $WORK/bb.log, and fails while $WORK/bb.down exists.
	scriptCommands["fakebb"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		self, err := os.Executable()
		ts.Check(errors.Join(err, os.MkdirAll(ts.MkAbs("fakebin"), 0o755), os.Symlink(self, ts.MkAbs("fakebin/bb"))))
		ts.Setenv("PATH", ts.MkAbs("fakebin")+":"+ts.Getenv("PATH"))
	}
	if filepath.Base(os.Args[0]) == "bb" {
		result, err := fakeBB(os.Getenv("WORK"), os.Args[1:])
		if err != nil {
			fmt.Fprintln(os.Stderr, "error:", err)
			os.Exit(1)
		}
		_ = json.NewEncoder(os.Stdout).Encode(result)
		os.Exit(0)
	}
}

type bbAutomation struct {
	ID        string            `json:"id"`
	ProjectID string            `json:"projectId"`
	Name      string            `json:"name"`
	Enabled   bool              `json:"enabled"`
	Trigger   map[string]string `json:"trigger"`
	Execution map[string]string `json:"execution"`
}

// bbFlags holds the documented flags of each command: ! marks a required one, and ? one without a value.
var bbFlags = map[string]string{
	"project list":      "?include-personal",
	"automation list":   "!project",
	"automation create": "!project !name !cron !timezone !provider !model !prompt reasoning permission-mode ?disabled",
	"automation update": "!project name cron timezone provider model prompt reasoning permission-mode",
	"automation delete": "!project ?yes",
}

func parseBB(args []string) (command, id string, flags map[string]string, err error) {
	command, args, flags = args[0]+" "+args[1], args[2:], map[string]string{}
	if command == "automation update" || command == "automation delete" {
		id, args = args[0], args[1:]
	}
	known := strings.Fields(bbFlags[command] + " ?json")
	for ; len(args) > 0; args = args[1:] {
		switch name, isFlag := strings.CutPrefix(args[0], "--"); {
		case isFlag && slices.Contains(known, "?"+name):
			flags[name] = "set"
		case isFlag && len(args) > 1 && !strings.HasPrefix(args[1], "-") && (slices.Contains(known, name) || slices.Contains(known, "!"+name)):
			flags[name], args = args[1], args[1:]
		default:
			return "", "", nil, fmt.Errorf("%s: unexpected %q", command, args[0])
		}
	}
	for _, name := range append(known, "!json") {
		if name[0] == '!' && flags[name[1:]] == "" {
			err = fmt.Errorf("--%s is required", name[1:])
		}
	}
	switch cron, zone := flags["cron"], flags["timezone"]; {
	case (cron == "") != (zone == ""), cron != "" && len(strings.Fields(cron)) != 5:
		err = errors.New("--cron takes five fields and --timezone")
	case zone != "" && zone != "UTC" && !strings.Contains(zone, "/"):
		err = errors.New("invalid timezone")
	case !slices.Contains([]string{"", "accept-edits", "auto", "full"}, flags["permission-mode"]):
		err = errors.New("invalid permission mode")
	case command == "automation delete" && flags["yes"] == "":
		err = errors.New("--yes is required")
	case len(flags["prompt"]) > 8000:
		err = errors.New("the prompt is too long")
	}
	return command, id, flags, err
}

func fakeBB(work string, args []string) (result any, err error) {
	logFile, stateFile := filepath.Join(work, "bb.log"), filepath.Join(work, "bb.json")
	log, _ := os.ReadFile(logFile)
	_ = os.WriteFile(logFile, fmt.Appendln(log, args[0], args[1], os.Getenv("BB_SERVER_URL")), 0o600)
	command, id, flags, err := parseBB(args)
	if _, down := os.Stat(filepath.Join(work, "bb.down")); down == nil {
		err = errors.New("cannot connect to the server")
	}
	if err != nil {
		return nil, err
	}
	if command == "project list" {
		return json.RawMessage(fmt.Sprintf(`[{"id": "proj_1", "name": "Shop", "sources": [{"path": %q}]}, {"id": "proj_2", "name": "Blog", "sources": []}]`,
			filepath.Join(work, "shop"))), nil
	}
	all := []bbAutomation{}
	state, _ := os.ReadFile(stateFile)
	_ = json.Unmarshal(state, &all)
	i := slices.IndexFunc(all, func(a bbAutomation) bool { return a.ID == id && a.ProjectID == flags["project"] })
	switch {
	case command == "automation list":
		return slices.DeleteFunc(all, func(a bbAutomation) bool { return a.ProjectID != flags["project"] }), nil
	case command == "automation create":
		created := bbAutomation{ID: fmt.Sprint("auto_", len(all)+1), ProjectID: flags["project"], Enabled: true}
		all, result = append(all, created.with(flags)), created.with(flags)
	case i < 0:
		return nil, errors.New("no such automation")
	case command == "automation update":
		all[i] = all[i].with(flags)
		result = all[i]
	default:
		all, result = slices.Delete(all, i, i+1), map[string]any{"ok": true, "id": id}
	}
	state, _ = json.Marshal(all)
	return result, os.WriteFile(stateFile, state, 0o600)
}

func (a bbAutomation) with(flags map[string]string) bbAutomation {
	if flags["prompt"] != "" && flags["provider"] != "" && flags["model"] != "" {
		// This replaces the whole execution, as for a provider that lacks the mode auto.
		a.Execution = map[string]string{"mode": "agent", "reasoningLevel": "medium", "permissionMode": "full"}
	}
	for flag, field := range map[string]string{"prompt": "prompt", "provider": "providerId", "model": "model", "reasoning": "reasoningLevel", "permission-mode": "permissionMode"} {
		a.Execution[field] = cmp.Or(flags[flag], a.Execution[field])
	}
	if a.Name = cmp.Or(flags["name"], a.Name); flags["cron"] != "" {
		a.Trigger = map[string]string{"triggerType": "schedule", "cron": flags["cron"], "timezone": flags["timezone"]}
	}
	return a
}
