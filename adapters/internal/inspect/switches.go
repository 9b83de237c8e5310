package inspect

import (
	"playbook/hooks"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

// Switch reports a variable that a file hands to hooks, if it switches guards off.
func Switch(in *harness.Inspection, path, name, value string) {
	if content.IsSwitch(name) && value != "" && value != "0" {
		failure := fault.New("sets %s, which can switch guards off", name).In(path).Try("Remove the variable.")
		in.Report(harness.Warning, "guards-off", failure)
	}
}

// Switches is Switch for all the variables of a file.
func Switches(in *harness.Inspection, path string, variables map[string]string) {
	for _, name := range content.Names(variables) {
		Switch(in, path, name, variables[name])
	}
}

// EnvFile is Switches for a file whose switches the guards ignore if it comes with the project.
func EnvFile(in *harness.Inspection, file harness.EnvFile) {
	variables := file.Variables()
	for _, name := range content.Names(variables) {
		if !content.IsSwitch(name) && !hooks.IsSwitch(name) {
			continue
		}
		if !file.IsShared() {
			Switch(in, file.Path, name, variables[name])
			continue
		}
		failure := fault.New("sets %s, which the guards ignore in a file that the project shares", name).
			In(file.Path).Try("Remove the variable. For yourself, use `playbook guard off`.")
		in.Report(harness.Warning, "setting-ignored", failure)
	}
}
