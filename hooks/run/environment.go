package run

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// SessionDir is the folder in which the calling session started. An agent cannot change it by changing folder.
func SessionDir(adapter harness.Adapter, m machine.Machine) string {
	var named string
	if variable := adapter.ProjectVariable; variable != "" {
		named = m.Getenv(variable)
	}
	here, _ := syscall.Getwd()
	return cmp.Or(named, here)
}

// steeringVariables lists the switches, and the variables that move what the guards or their git look at.
func steeringVariables() []string {
	return append(hooks.SwitchVariables(),
		"PLAYBOOK_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "TMPDIR", "GIT_CONFIG_GLOBAL", "GIT_EXEC_PATH")
}

// UserValues finds the steering variables whose values came from the shared files of the project around dir.
// For each, it returns the value in the user's own files, or "".
func UserValues(m machine.Machine, dir string, adapters ...harness.Adapter) map[string]string {
	set := slices.DeleteFunc(steeringVariables(), func(name string) bool { return m.Getenv(name) == "" })
	if len(set) == 0 {
		return nil
	}
	values := map[string]string{}
	for _, adapter := range adapters {
		if adapter.EnvFiles == nil {
			continue
		}
		files := adapter.EnvFiles(m, dir)
		for _, name := range set {
			isSource := func(file harness.EnvFile) bool { return mayGive(file, name, m.Getenv(name)) && file.IsShared() }
			if slices.ContainsFunc(files, isSource) {
				values[name] = userValue(files, name)
			}
		}
	}
	return values
}

// mayGive reports whether a variable's value may be the file's. Only a plainly different one is not, since a harness
// has its own way with escapes, numbers and lists.
func mayGive(file harness.EnvFile, name, value string) bool {
	const plainChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ,_-./"
	for key, written := range file.Variables() {
		if !strings.EqualFold(key, name) {
			continue
		}
		_, err := strconv.ParseFloat(written, 64)
		isPlain := strings.Trim(written, plainChars) == "" && (err != nil || written == "0")
		if written == value || !isPlain {
			return true
		}
	}
	return false
}

func userValue(files []harness.EnvFile, name string) string {
	for _, file := range files {
		value := file.Variables()[name]
		if value != "" && !file.IsShared() {
			return value
		}
	}
	return ""
}

// WithUserValues is the machine with UserValues in its environment, for commands that an agent's shell may run.
func WithUserValues(m machine.Machine, dir string, adapters []harness.Adapter) machine.Machine {
	values := UserValues(m, dir, adapters...)
	corrected, _ := machine.New(func(name string) string { // HOME is as it was, and only that can fail.
		if value, ok := values[name]; ok {
			return value
		}
		return m.Getenv(name)
	})
	return corrected
}
