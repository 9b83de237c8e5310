package run

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// A harness hands hooks the variables from a project's settings. Those are somebody else's input, and must not switch
// the guards off or mislead them. So each such variable gets the user's own value back.

// sessionDir is the folder in which the calling session started. An agent cannot change it by changing folder.
func sessionDir(adapter harness.Adapter, m machine.Machine) string {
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

// userValues finds the steering variables whose values came from the shared files of the project around dir.
// For each, it returns the value in the user's own files, or "".
func userValues(m machine.Machine, dir string, adapters ...harness.Adapter) map[string]string {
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
			isSource := func(file harness.EnvFile) bool {
				return mayGive(file, name, m.Getenv(name)) && file.IsShared()
			}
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
	for key, written := range file.Variables() {
		if strings.EqualFold(key, name) && (written == value || !isPlain(written)) {
			return true
		}
	}
	return false
}

// isPlain reports whether every harness passes a value on just as it is written.
func isPlain(written string) bool {
	const plainChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ,_-./"
	_, err := strconv.ParseFloat(written, 64)
	mayBeRespelled := err == nil && written != "0"
	return strings.Trim(written, plainChars) == "" && !mayBeRespelled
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

// restoreUserValues corrects this process's environment, which git inherits too.
func restoreUserValues(adapter harness.Adapter) {
	m := hookMachine()
	for name, value := range userValues(m, sessionDir(adapter, m), adapter) {
		os.Unsetenv(name)
		if value != "" {
			os.Setenv(name, value)
		}
	}
}

// WithUserValues is the machine with the user's own values, for the commands that an agent's shell may run.
func WithUserValues(m machine.Machine, dir string, adapters []harness.Adapter) machine.Machine {
	values := userValues(m, dir, adapters...)
	corrected, _ := machine.New(overlaid(m.Getenv, values)) // HOME is as it was, and only that can fail.
	return corrected
}

// overlaid is getenv with some values replaced.
func overlaid(getenv func(string) string, values map[string]string) func(string) string {
	return func(name string) string {
		if value, replaced := values[name]; replaced {
			return value
		}
		return getenv(name)
	}
}
