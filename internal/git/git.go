package git

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Timeout bounds each run of git.
const Timeout = 3 * time.Second

// Run runs a read-only git command in dir and returns its output, less the final newline.
// A repository's configuration cannot make it run another program.
func Run(dir string, args ...string) (string, error) {
	var out strings.Builder
	err := Stream(dir, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Stream is Run for output too large to hold.
func Stream(dir string, out io.Writer, args ...string) error {
	settings := []string{"core.fsmonitor", "false", "core.hooksPath", os.DevNull, "log.showSignature", "false", "core.quotePath", "false"}
	settings = append(settings, "core.deltaBaseCacheLimit", "16m") // a long log would fill the default 96 MB
	switch args[0] {
	case "diff", "log", "show":
		args = slices.Insert(slices.Clone(args), 1, "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty")
	case "status":
		args = slices.Insert(slices.Clone(args), 1, "--ignore-submodules=dirty")
	}
	if readsWorkingFiles(args) {
		settings = append(settings, withoutFilters(dir)...)
	}

	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdout, cmd.Env, cmd.WaitDelay = dir, out, environment(settings), time.Second
	return cmd.Run()
}

func readsWorkingFiles(args []string) bool {
	switch args[0] {
	case "diff":
		return !slices.Contains(args, "--cached")
	case "ls-files":
		return slices.Contains(args, "--modified") || slices.Contains(args, "-m")
	}
	return args[0] == "status"
}

// withoutFilters returns settings that blank the configured clean filters, which git runs to compare a file with the index.
func withoutFilters(dir string) (settings []string) {
	keys, _ := Run(dir, "config", "--null", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	for key := range strings.SplitSeq(keys, "\x00") {
		if key != "" {
			settings = append(settings, key, "")
		}
	}
	return settings
}

// environment passes settings, as key and value pairs, in variables: unlike -c, they allow any character in a key.
func environment(settings []string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "GIT_") && name != "GIT_CONFIG_GLOBAL" && name != "GIT_CONFIG_NOSYSTEM" && name != "GIT_EXEC_PATH"
	})
	env = append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)/2))
	for i := 0; i < len(settings); i += 2 {
		n := strconv.Itoa(i / 2)
		env = append(env, "GIT_CONFIG_KEY_"+n+"="+settings[i], "GIT_CONFIG_VALUE_"+n+"="+settings[i+1])
	}
	return env
}
