package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"

	"playbook/internal/git"
)

// maxPacks bounds the pack indexes that every read of the cache has to load.
const maxPacks = 32

// gitFetch fetches with the user's own git, so that their credential helpers, insteadOf rules and SSH settings apply.
type gitFetch struct {
	fetchJob
	client git.Client
}

// fetch takes the number of packs that the cache has.
func (g gitFetch) fetch(packs int) error {
	if packs > maxPacks {
		// This joins them, and keeps every object. A failure costs only speed.
		repack := []string{"-c", "repack.writeBitmaps=false", "repack", "-adknq"}
		_ = g.client.Run(context.Background(), git.Command{GitDir: g.dir, Args: repack})
	}
	err := g.tryLogins()
	if err != nil && !errors.Is(err, errInterrupted) && dropDanglingRefs(g.dir) {
		return g.tryLogins()
	}
	return err
}

// tryLogins goes without prompts first: only then can silence be told from a person typing.
func (g gitFetch) tryLogins() error {
	login := g.spec.credential
	err := g.run(login, false)
	if errors.Is(err, errNeedsLogin) && login != nil && login.password == "" {
		// The lone name in the URL was no token, so it may be a user whose password a helper knows.
		login = nil
		err = g.run(nil, false)
	}
	if errors.Is(err, errNeedsLogin) && login == nil && g.terminal != nil {
		err = g.run(nil, true)
	}
	return err
}

// command passes a login in the environment, where other users cannot see it.
func (g gitFetch) command(login *credential) git.Command {
	command := git.Command{GitDir: g.dir}
	settings := []string{
		"fetch.unpackLimit=1", // A pack arrives whole or not at all. A kill could leave a loose commit without files.
		"core.hooksPath=" + os.DevNull,
		"protocol.ext.allow=never",
		"http.lowSpeedLimit=1",
		fmt.Sprintf("http.lowSpeedTime=%.0f", patienceAttended.Seconds()),
	}
	if address, err := url.Parse(g.spec.Location); err == nil && login != nil {
		const printLogin = `!f() { printf 'username=%s\npassword=%s\n' ` +
			`"$PLAYBOOK_GIT_USER" "$PLAYBOOK_GIT_PASSWORD"; }; f`
		// The empty value sets the user's helpers aside, which would store the password.
		helper := "credential." + address.Scheme + "://" + address.Host + ".helper="
		settings = append(settings, helper, helper+printLogin)
		command.Env = []string{"PLAYBOOK_GIT_USER=" + login.user, "PLAYBOOK_GIT_PASSWORD=" + login.password}
	} else if account := g.spec.credential; account != nil {
		command.Args = []string{"--config-env=credential.username=PLAYBOOK_GIT_ACCOUNT"}
		command.Env = []string{"PLAYBOOK_GIT_ACCOUNT=" + account.user}
	}
	for _, setting := range settings {
		command.Args = append(command.Args, "-c", setting)
	}
	command.Args = append(command.Args, "fetch", "--progress", "--prune", "--no-tags", "--no-auto-gc",
		"--no-recurse-submodules", "--update-shallow", "--", g.spec.Location)
	command.Args = append(command.Args, g.refspecs()...)
	return command
}

func (g gitFetch) refspecs() []string {
	if g.commit != "" {
		return []string{g.commit}
	}
	// As a pattern, HEAD may be missing.
	return []string{"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", "+HEAD*:" + defaultBranch + "*"}
}

func (g gitFetch) run(login *credential, prompt bool) error {
	// A detached git does not hear Ctrl-C, and would go on writing to the cache.
	untilSignal, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithCancel(untilSignal)
	defer cancel()
	command := g.command(login)
	output := &gitOutput{heard: func() {}, meter: &meter{terminal: g.terminal}}
	command.Stderr = output
	if prompt {
		defer output.meter.show("")
	} else {
		command.Detached = true
		command.Env = append(command.Env,
			"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never")
		watchdog := time.AfterFunc(g.patience, cancel)
		defer watchdog.Stop()
		output.heard = func() { watchdog.Reset(g.patience) }
		output.meter = g.startMeter()
		defer output.meter.stop()
	}
	err := g.client.Run(ctx, command)
	switch {
	case err == nil:
		return nil
	case untilSignal.Err() != nil:
		return errInterrupted
	case ctx.Err() != nil:
		return g.stalled()
	}
	return output.failure(err)
}

// gitOutput sorts git's standard error into progress and messages.
type gitOutput struct {
	heard    func()
	meter    *meter
	line     []byte
	messages []string
}

func (o *gitOutput) Write(chunk []byte) (int, error) {
	const maxLine = 500
	o.heard()
	for _, b := range chunk {
		if b == '\r' || b == '\n' {
			o.endLine()
		} else if len(o.line) < maxLine {
			o.line = append(o.line, b)
		}
	}
	return len(chunk), nil
}

func (o *gitOutput) endLine() {
	const maxMessages = 6
	line := strings.TrimSpace(strings.Map(dropControl, string(o.line)))
	o.line = o.line[:0]
	isNoise := containsAny(line, " -> ", "remote: Total ", "Please make sure you have", "and the repository exists")
	if containsAny(line, " objects: ", " deltas: ") {
		o.meter.show(fmt.Sprintf("%.72s", line))
	} else if line != "" && !isNoise {
		latest := o.messages[max(0, len(o.messages)-maxMessages):]
		o.messages = append(latest, strings.TrimPrefix(line, "fatal: "))
	}
}

func (o *gitOutput) failure(exit error) error {
	o.endLine()
	message := cmp.Or(strings.Join(o.messages, "; "), "git: "+exit.Error())
	needsLogin := containsAny(message,
		"terminal prompts disabled", "Authentication failed", "Permission denied (", "Host key verification failed")
	if needsLogin {
		return fmt.Errorf("%w: %s", errNeedsLogin, message)
	}
	return errors.New(message)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// dropControl keeps a server's text from driving the terminal.
func dropControl(r rune) rune {
	if unicode.IsControl(r) {
		return -1
	}
	return r
}
