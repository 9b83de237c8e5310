package harness

import (
	"cmp"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// Inspection gathers what doctor finds about one harness.
type Inspection struct {
	Location // of the install that is examined
	Identity Identity
	Block    edit.Block
	Records  []receipt.Record // this harness's; none when the receipt is damaged
	// WorkDir is where doctor runs, and Around the top of the git working tree there, if any. Both are set in either scope.
	WorkDir, Around string

	Findings []Finding
	Calls    []GuardCall // for doctor to run
}

// Level says how bad a finding is.
type Level string

// Broken means that something installed has no effect, or would have none. Only that makes a check exit with 1.
const (
	Broken  Level = "broken"
	Warning Level = "warning"
)

// Ignored is the check under which an adapter reports a file that is not read. It stands in for doctor's own word on that file.
const Ignored = "file-ignored"

// Finding is one problem and its fix.
type Finding struct {
	Level Level  `json:"level"`
	Check string `json:"check"`           // a stable name such as "guards-off"
	Owner string `json:"owner,omitempty"` // a harness's name; empty for playbook's own
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Text  string `json:"text"`
	Fix   string `json:"fix"`
}

// Finding words a failure, whose hint is the fix.
func (l Level) Finding(check string, failure *fault.Error) Finding {
	return Finding{Level: l, Check: check, File: failure.File, Line: failure.Line, Text: failure.Err.Error(), Fix: failure.Hint}
}

// SortFindings puts what is broken first, and otherwise keeps the order.
func SortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return strings.Compare(string(a.Level), string(b.Level)) })
}

// Report adds a finding about this harness.
func (in *Inspection) Report(level Level, check string, failure *fault.Error) {
	finding := level.Finding(check, failure)
	if finding.Owner = in.Identity.Name; !slices.Contains(in.Findings, finding) {
		in.Findings = append(in.Findings, finding)
	}
}

// Installed returns this harness's records of any of the parts.
func (in *Inspection) Installed(parts ...claim.Part) (records []receipt.Record) {
	for _, record := range in.Records {
		if !record.Retired && slices.Contains(parts, record.Part) {
			records = append(records, record)
		}
	}
	return records
}

// Scopes lists the locations whose settings apply where doctor runs: the user's, then the project's or the folder's.
func (in *Inspection) Scopes() []Location {
	user := in.In(ForUser(in.Machine))
	top := cmp.Or(in.Around, in.WorkDir)
	if top == "" || top == fsutil.Real(in.Machine.Home) && !in.Shared() {
		return []Location{user}
	}
	return []Location{user, in.In(ForProject(in.Machine, top))}
}

// CheckSwitches reports the variables that a settings file hands to hooks, where they switch guards off.
func (in *Inspection) CheckSwitches(level Level, file string, variables map[string]string) {
	for _, name := range content.Names(variables) {
		if value := variables[name]; content.IsSwitch(name) && value != "" && value != "0" {
			in.Report(level, "guards-off", fault.New("sets %s, which can switch guards off", name).In(file).Try("Remove the variable."))
		}
	}
}

// Unreadable is the check for a file that playbook itself cannot read.
const Unreadable = "unreadable"

// ReadText returns a harness's file for a check. One that cannot be read is reported, since nothing is known of what it says.
func (in *Inspection) ReadText(path string) (text []byte, ok bool) {
	text, err := content.ReadHarnessText(path)
	if err != nil {
		in.Report(in.LevelOf(path), Unreadable, fault.From(err).In(path))
	}
	return text, err == nil
}

// CheckDotEnv is CheckSwitches for a .env file that the harness adds to every hook's environment. It returns the switches.
func (in *Inspection) CheckDotEnv(path string) (env []string) {
	text, _ := content.ReadHarnessText(path) // A harness passes over one that it cannot read.
	variables := map[string]string{}
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		// Only the switches matter to the guards, and the rest are often keys.
		if name, value = strings.TrimSpace(name), strings.Trim(value, `"' `); content.IsSwitch(name) {
			variables[name], env = value, append(env, name+"="+value)
		}
	}
	in.CheckSwitches(Warning, path, variables)
	return env
}
