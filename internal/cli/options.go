package cli

import (
	"io/fs"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"playbook"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/install"
	"playbook/internal/source"
)

// runOptions are the flags that name a scope, a rules repo and what to install of it. Each command adds those it takes.
type runOptions struct {
	install.Request
	project, yes bool
	from, ref    string
	readGuard    bool
	adapterFlags map[string]*bool
}

func (o *runOptions) addScopeFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.project, "project", false, "work on the current git repository, not on your home folder")
}

// addLookFlags lets a command that only reads name another rules repo than the installed one.
func (o *runOptions) addLookFlags(cmd *cobra.Command) {
	cmd.Flags().Var(once(&o.from), "from", "read this rules repo: a git `URL`, github:owner/repo, a folder, or starter")
	cmd.Flags().Var(once(&o.ref), "ref", "the branch, tag or commit of a git URL")
}

// addPlanFlags adds the flags that shape the plan of one run.
func (o *runOptions) addPlanFlags(a *app, cmd *cobra.Command) {
	o.addScopeFlag(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.Offline, "offline", false, "do not fetch")
	flags.BoolVar(&o.Force, "force", false, "replace your own versions too; uninstall puts them back")
	flags.BoolVar(&o.TakeOver, "take-over", false,
		"set aside what agent-playbook or agent-starter left, and what init --from-home copied; uninstall puts it back")
	o.adapterFlags = map[string]*bool{}
	for _, adapter := range a.adapters {
		for _, option := range adapter.Options {
			o.adapterFlags[option.Flag] = flags.Bool(option.Flag, false, option.Usage)
		}
	}
}

func (o *runOptions) addDryRunFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&o.DryRun, "dry-run", "n", false, "list the changes and make none")
}

func (o *runOptions) addApplyFlags(cmd *cobra.Command) {
	o.addDryRunFlag(cmd)
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "accept a new commit's scripts and settings without asking")
}

// addChoiceFlags adds the profile and the flags that an install remembers.
func (o *runOptions) addChoiceFlags(a *app, cmd *cobra.Command) {
	var parts []string
	for _, part := range claim.Parts() {
		parts = append(parts, string(part))
	}
	harnesses := (&install.Installer{Adapters: a.adapters}).HarnessNames()
	flags := cmd.Flags()
	addList := func(list *[]string, name, usage string, choices []string) {
		flags.StringSliceVar(list, name, nil, usage)
		complete := cobra.FixedCompletions(append(choices, "all"), cobra.ShellCompDirectiveNoFileComp)
		_ = cmd.RegisterFlagCompletionFunc(name, complete) // It fails only for a flag that does not exist.
	}
	flags.Var(once(&o.from), "from", "the rules repo: a git `URL`, github:owner/repo, a folder, or starter")
	flags.Var(once(&o.ref), "ref", "the branch, tag or commit of a git URL (default: its default branch)")
	addList(&o.Harnesses, "harness", "set up these `NAMES`, not those found: "+strings.Join(harnesses, ", "), harnesses)
	addList(&o.Only, "only", "install only these `PARTS`: "+strings.Join(parts, ", "), parts)
	addList(&o.Skip, "skip", "leave out these `PARTS`", parts)
	flags.BoolVar(&o.readGuard, "with-read-guard", false,
		"stop edits, not only overwrites, of files that the agent has not read")
	o.addProfileArgument(a, cmd)
}

func (o *runOptions) addProfileArgument(a *app, cmd *cobra.Command) {
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.profileNames(o.from), cobra.ShellCompDirectiveNoFileComp
	}
}

// profileNames completes from a named folder, the installed repo or the starter. It never fetches, and a completion
// has nowhere to report an error.
func (a *app) profileNames(from string) (names []string) {
	dir := a.machine.Own.Current()
	if spec, err := source.Parse(from, a.machine); err == nil && spec.Kind != source.Git {
		dir = spec.Location
	}
	if fsutil.Exists(dir) {
		names, _ = content.Profiles(dir)
		return names
	}
	files, _ := fs.Glob(playbook.Starter(), "profiles/*.md")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), ".md"))
	}
	return names
}

// request gathers what the command line named. The first of args, if any, is the profile.
func (o *runOptions) request(action install.Action, cmd *cobra.Command, args []string) install.Request {
	request := o.Request
	request.Action = action
	if len(args) > 0 {
		request.Profile = &args[0]
	}
	request.From = ifGiven(cmd, "from", &o.from)
	request.Ref = ifGiven(cmd, "ref", &o.ref)
	request.ReadGuard = ifGiven(cmd, "with-read-guard", &o.readGuard)
	request.Options = map[string]bool{}
	for flag, value := range o.adapterFlags {
		request.Options[flag] = *value
	}
	return request
}
