package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"
)

// maxPacks bounds the pack indexes that every read of the cache has to load.
const maxPacks = 32

// systemGit fetches with the user's own git, so that their credential helpers, insteadOf rules and SSH settings apply.
type systemGit struct {
	program string
	env     []string
	fetchJob
}

// environment is the user's, less what would point git at another repository, as inside a git hook.
func (s Store) environment() (env []string) {
	for _, pair := range append(os.Environ(), "HOME", "PATH") {
		switch name, _, _ := strings.Cut(pair, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE",
			"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE":
		default:
			if value := s.getenv(name); value != "" {
				env = append(env, name+"="+value)
			}
		}
	}
	return append(env, "LC_ALL=C") // its messages are read below
}

// fetch tries without prompts first: only then can silence be told from a person typing.
func (g systemGit) fetch() error {
	login := g.spec.credential
	err := g.run(login, false)
	if errors.Is(err, errNeedsLogin) && login != nil && login.password == "" {
		// The lone name in the URL was no token, so it may be a user whose password a helper knows.
		g.env = append(g.env, "PLAYBOOK_GIT_ACCOUNT="+login.user)
		login = nil
		err = g.run(nil, false)
	}
	if errors.Is(err, errNeedsLogin) && login == nil && g.terminal != nil {
		err = g.run(nil, true)
	}
	return err
}

// repack joins the packs that fetches leave, keeping every object. A failure costs only speed.
func (g systemGit) repack(packs int) {
	if packs > maxPacks {
		_ = g.command(context.Background(), "-c", "repack.writeBitmaps=false", "repack", "-adknq").Run()
	}
}

func (g systemGit) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, g.program, append([]string{"--git-dir", g.dir}, args...)...)
	cmd.Dir, cmd.Env = g.dir, slices.Clone(g.env)
	// An SSH master or a credential daemon may outlive git and hold its pipe open.
	cmd.WaitDelay = 100 * time.Millisecond
	return cmd
}

func (g systemGit) arguments(login *credential) (args []string) {
	// A pack arrives whole or not at all, where a kill could leave a loose commit without its files.
	settings := []string{"fetch.unpackLimit=1", "core.hooksPath=" + os.DevNull, "protocol.ext.allow=never",
		"http.lowSpeedLimit=1", fmt.Sprintf("http.lowSpeedTime=%.0f", patienceAttended.Seconds())}
	if address, err := url.Parse(g.spec.Location); err == nil && login != nil {
		// The empty value sets the user's helpers aside, which would store the password.
		helper := "credential." + address.Scheme + "://" + address.Host + ".helper="
		settings = append(settings, helper,
			helper+`!f() { printf 'username=%s\npassword=%s\n' "$PLAYBOOK_GIT_USER" "$PLAYBOOK_GIT_PASSWORD"; }; f`)
	} else if g.spec.credential != nil {
		args = append(args, "--config-env=credential.username=PLAYBOOK_GIT_ACCOUNT")
	}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	args = append(args, "fetch", "--progress", "--prune", "--no-tags", "--no-auto-gc", "--no-recurse-submodules",
		"--update-shallow", "--", g.spec.Location)
	if g.commit != "" {
		return append(args, g.commit)
	}
	// As a pattern, HEAD may be missing.
	return append(args, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", "+HEAD*:"+defaultBranch+"*")
}

func (g systemGit) run(login *credential, prompt bool) error {
	// A detached git does not hear Ctrl-C, and would go on writing to the cache.
	attended, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithCancel(attended)
	defer cancel()
	cmd := g.command(ctx, g.arguments(login)...)
	if login != nil {
		cmd.Env = append(cmd.Env, "PLAYBOOK_GIT_USER="+login.user, "PLAYBOOK_GIT_PASSWORD="+login.password)
	}
	output := &gitOutput{heard: func() {}, meter: &meter{terminal: g.terminal}}
	if prompt {
		defer output.meter.show("")
	} else {
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never")
		detach(cmd)
		watchdog := time.AfterFunc(g.patience, cancel)
		defer watchdog.Stop()
		output.heard = func() { watchdog.Reset(g.patience) }
		output.meter = g.startMeter()
		defer output.meter.stop()
	}
	cmd.Stderr = output
	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case attended.Err() != nil:
		return errInterrupted
	case ctx.Err() != nil:
		return g.stalled()
	default:
		return output.failure(err)
	}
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
		} else if len(o.line) < maxLine && !unicode.IsControl(rune(b&0x7f)) {
			o.line = append(o.line, b)
		}
	}
	return len(chunk), nil
}

func (o *gitOutput) endLine() {
	const maxMessages = 6
	line := strings.TrimSpace(string(o.line))
	o.line = o.line[:0]
	switch {
	case containsAny(line, " objects: ", " deltas: "):
		o.meter.show(fmt.Sprintf("%.72s", line))
	case line == "" || containsAny(line, " -> ", "remote: Total ", "Please make sure you have", "and the repository exists"):
	default:
		o.messages = append(o.messages[max(0, len(o.messages)-maxMessages):], strings.TrimPrefix(line, "fatal: "))
	}
}

func (o *gitOutput) failure(exit error) error {
	o.endLine()
	message := cmp.Or(strings.Join(o.messages, "; "), "git: "+exit.Error())
	if containsAny(message, "terminal prompts disabled", "Authentication failed", "Permission denied (", "Host key verification failed") {
		return fmt.Errorf("%w: %s", errNeedsLogin, message)
	}
	return errors.New(message)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
