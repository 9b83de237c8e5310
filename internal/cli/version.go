package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

type versionReport struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Modified bool   `json:"modified,omitempty"` // built with uncommitted changes
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func newVersionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Long: `Print the version, the commit that it was built from, the Go version and the platform.
A build that recorded no version, as with go run, is called devel.`,
		Example:     "  playbook version\n  playbook version --json",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{worksWithoutHome: "yes"},
		RunE:        func(*cobra.Command, []string) error { return a.runVersion() },
	}
}

func (a *app) runVersion() error {
	v := builtVersion(a.release)
	return a.report(v, func(w io.Writer) {
		details := []string{v.Go, v.Platform}
		if v.Commit != "" {
			details = append(details, fmt.Sprintf("commit %.12s", v.Commit))
		}
		if v.Modified {
			details = append(details, "modified")
		}
		fmt.Fprintf(w, "playbook %s (%s)\n", v.Version, strings.Join(details, ", "))
	})
}

func builtVersion(release string) versionReport {
	v := versionReport{Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	var module string
	if info, ok := debug.ReadBuildInfo(); ok {
		module = strings.Trim(info.Main.Version, "()")
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				v.Commit = setting.Value
			case "vcs.modified":
				v.Modified = setting.Value == "true"
			}
		}
	}
	v.Version = strings.TrimPrefix(cmp.Or(release, module, "devel"), "v")
	return v
}
