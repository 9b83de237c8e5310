package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// timeout bounds each read-only run of git.
const timeout = 3 * time.Second

// A setting is a key of git's configuration, with the value that overrides the repository's own.
type setting struct{ key, value string }

// Run runs a read-only git command in dir and returns its output, less the final newline.
// A repository's configuration cannot make it run another program.
func Run(dir string, args ...string) (string, error) {
	var out strings.Builder
	err := Stream(dir, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Stream is Run for output too large to hold.
func Stream(dir string, out io.Writer, args ...string) error {
	settings := []setting{
		{"core.fsmonitor", "false"},
		{"core.hooksPath", os.DevNull},
		{"log.showSignature", "false"},
		{"core.quotePath", "false"},
		{"core.deltaBaseCacheLimit", "16m"}, // a long log would fill the default 96 MB
	}
	if readsWorkingFiles(args) {
		blanked, err := withoutFilters(dir)
		if err != nil {
			return err
		}
		settings = append(settings, blanked...)
	}

	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", slices.Concat(args[:1], safetyFlags(args[0]), args[1:])...)
	cmd.Dir = dir
	cmd.Stdout = out
	cmd.Env = readOnlyEnvironment(settings)
	cmd.WaitDelay = time.Second
	return cmd.Run()
}

// safetyFlags keep a subcommand from running a diff program, or git in a submodule with that one's configuration.
func safetyFlags(subcommand string) []string {
	switch subcommand {
	case "diff", "log", "show":
		return []string{"--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty"}
	case "status":
		return []string{"--ignore-submodules=dirty"}
	}
	return nil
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

// withoutFilters blanks the configured clean filters, which git runs to compare a file with the index.
func withoutFilters(dir string) (settings []setting, err error) {
	keys, err := Run(dir, "config", "--null", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	if answersNo(err) {
		return nil, nil
	}
	for _, key := range splitAtNulls(keys) {
		settings = append(settings, setting{key, ""})
	}
	return settings, err
}

// answersNo tells the status with which git says that it found nothing from a failure.
func answersNo(err error) bool {
	exit, ran := errors.AsType[*exec.ExitError](err)
	return ran && exit.ExitCode() == 1
}

// readOnlyEnvironment passes settings in variables: unlike -c, they allow any character in a key.
func readOnlyEnvironment(settings []setting) []string {
	harmless := []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH"}
	env := environmentWithout(func(name string) bool {
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(harmless, name)
	})
	env = append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	env = append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings)))
	for i, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key))
		env = append(env, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return env
}

func environmentWithout(unwanted func(name string) bool) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return unwanted(name)
	})
}

// IgnoredFiles lists what git ignores below dir, which has no links in it. A folder that is ignored whole stands for
// its files. Nothing is listed for a dir that is in no repository, or that the repository around it ignores.
func IgnoredFiles(dir string) ([]string, error) {
	repo, inGit := Find(dir)
	if !inGit {
		return nil, nil
	}
	if repo.Root != dir {
		ignored, err := isIgnored(repo, dir)
		if ignored || err != nil {
			return nil, err
		}
	}
	listed, err := Run(dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return splitAtNulls(listed), err
}

func isIgnored(repo Repo, path string) (bool, error) {
	_, err := Run(repo.Root, "check-ignore", "-q", "--", path)
	if answersNo(err) {
		return false, nil
	}
	return err == nil, err
}

func splitAtNulls(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
