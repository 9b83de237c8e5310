package destructive

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// kind is a kind of place, in the words of a message.
type kind string

const (
	harmless kind = ""
	system   kind = "a system folder"
	home     kind = "the home folder"
	personal kind = "a personal folder" // a well-known one in the home folder
	project  kind = "the project's folder"
	history  kind = "the repository's history"
)

// target is a place that a command would affect.
type target struct {
	kind     kind
	path     string
	contents bool // everything in it is named, not the folder itself
}

func (t target) String() string { return string(t.kind) + " (" + t.path + ")" }

func (t target) isSystemOrHome() bool { return t.kind == system || t.kind == home }

// places holds the real paths that are protected.
type places struct {
	home     string
	projects []string
}

func placesOf(call *hooks.Call) *places {
	return hooks.Once(call, func() *places {
		p := &places{home: fsutil.Real(call.Home)}
		dir := fsutil.Real(call.Dir)
		if found, ok := git.Find(dir); ok {
			p.projects = []string{found.Root, found.Main()}
		} else if !fsutil.Contains(fsutil.Real(os.TempDir()), dir) && !fsutil.Contains(fsutil.Real("/tmp"), dir) {
			p.projects = []string{dir}
		}
		return p
	})
}

// named returns the protected place, if any, that an operand of cmd stands for.
func (p *places) named(cmd *shell.Command, operand shell.Word) target {
	if operand.Text == shell.Unknown {
		if hit := p.listed(shell.Origin(operand.From)); hit.kind != harmless || !isFiltered(operand) {
			return hit
		}
	}
	folder, endsUnknown := strings.CutSuffix(operand.Text, "/"+shell.Unknown)
	if endsUnknown && listsAllOf(shell.Origin(operand.From), cmd.Path(shell.Word{Text: folder + "/"})) {
		operand = shell.Word{Text: folder + "/*", Glob: true}
	}
	if operand.Text == "" {
		return target{}
	}
	path := cmd.Path(operand)
	if operand.Glob && shell.Among(filepath.Base(path), "* ** ?*") {
		operand.Text = filepath.Dir(path) + "/"
		hit := p.named(&shell.Command{Remote: cmd.Remote}, operand)
		if hit.path == "/tmp" && hit.kind == system {
			hit.kind = p.projectKind("/tmp")
		}
		hit.contents = true
		return hit
	}
	if operand.Glob && matchesDotfiles(filepath.Base(path)) && fsutil.Real(filepath.Dir(path)) == p.home {
		return target{kind: home, path: p.home, contents: true}
	}
	followsLink := strings.HasSuffix(operand.Text, "/") || strings.HasSuffix(operand.Text, ".")
	for _, file := range cmd.Files(operand) {
		if hit := p.at(file, followsLink, cmd.Remote); hit.kind != harmless {
			return hit
		}
	}
	return target{}
}

// listsAllOf reports whether lister is an ls of that folder.
func listsAllOf(lister *shell.Command, folder string) bool {
	if lister == nil || !lister.Is("ls") || folder == "" {
		return false
	}
	operands := lister.Operands()
	if len(operands) == 0 {
		return lister.Dir == folder
	}
	return len(operands) == 1 && lister.Path(operands[0]) == folder
}

func matchesDotfiles(pattern string) bool {
	return shell.MatchName(pattern, ".ssh") && shell.MatchName(pattern, ".config")
}

// isFiltered reports whether a word holds the names that grep picked from those that ls printed.
func isFiltered(word shell.Word) bool {
	filter := shell.Origin(word.From)
	isGrep := filter != nil && filter.Is("grep egrep")
	return isGrep && len(filter.In.From) == 1 && filter.In.From[0].Is("ls")
}

// listed returns the protected place whose entries a command prints.
func (p *places) listed(lister *shell.Command) (hit target) {
	if lister == nil {
		return hit
	}
	_, name, args := lister.Git()
	switch flags := shell.ParseFlags(args, ""); {
	case lister.Is("find fd fdfind"):
		return p.found(lister.Find())
	case lister.Is("ls") && len(lister.Operands()) > 0:
		return p.listedByName(lister)
	case lister.Is("ls"), name == "ls-files" && len(flags.Operands) == 0 && !flags.Has("-d --deleted -i --ignored"):
		hit = p.at(lister.Dir, true, lister.Remote)
		hit.contents = true
	}
	return hit
}

// listedByName is listed for an ls with operands.
// Of a folder, ls prints the bare names of its entries. With -d or a pattern it prints the paths that it was given.
func (p *places) listedByName(ls *shell.Command) (hit target) {
	flags := shell.ParseFlags(ls.Args, "")
	for _, operand := range flags.Operands {
		if operand.Is(". ./") {
			operand = shell.Word{Text: "*", Glob: true}
		}
		printsPaths := operand.Glob || flags.Has("-d --directory")
		if hit.kind == harmless && operand.Known() && printsPaths {
			hit = p.named(ls, operand)
		}
	}
	return hit
}

// found returns the protected place that the results of a find would cover.
// In the project, a test on names or ages makes it housekeeping; across the home folder or the system it does not.
func (p *places) found(find shell.Find) target {
	for _, root := range find.Roots {
		hit := p.at(root, true, false)
		hit.contents = true
		sweepsHome := hit.kind == home && find.MaxDepth != 1
		sweepsSystem := hit.kind == system && strings.Count(hit.path, "/") == 1 && hit.path != "/tmp"
		takesAll := hit.kind != harmless && !find.Narrowed && find.Type != "l"
		if sweepsHome || sweepsSystem || takesAll {
			return hit
		}
		if hit.kind == project && selectsGitDir(find, root) {
			return target{kind: history, path: filepath.Join(root, ".git"), contents: true}
		}
	}
	return target{}
}

func selectsGitDir(find shell.Find, root string) bool {
	namesIt := slices.ContainsFunc(slices.Concat(find.Names, find.Paths), func(pattern string) bool {
		return shell.Among(filepath.Base(pattern), ".git .git* .*")
	})
	reachesIt := find.Type != "f" && find.MinDepth < 2
	return namesIt && reachesIt && find.Selects(root, filepath.Join(root, ".git"))
}

// at classifies a path. A link is followed only where the command would follow it.
func (p *places) at(path string, follow, remote bool) target {
	if path == "" {
		return target{}
	}
	if isSystem(filepath.ToSlash(path)) {
		return target{kind: system, path: path}
	}
	if follow {
		path = fsutil.Real(path)
	} else {
		path = fsutil.InRealFolder(path)
	}
	hit := target{path: path}
	switch parent := filepath.Dir(path); {
	case isSystem(filepath.ToSlash(path)):
		hit.kind = system
	case fsutil.Contains(path, p.home) || shell.Among(parent, "/home /Users") && filepath.Base(path) != "linuxbrew":
		hit.kind = home
	case parent == p.home && shell.Among(filepath.Base(path), personalFolders):
		hit.kind = personal
	case !remote:
		hit.kind = p.projectKind(path)
	}
	return hit
}

func (p *places) projectKind(path string) kind {
	for _, root := range p.projects {
		if fsutil.Contains(path, root) {
			return project
		}
		part, inside := fsutil.Within(filepath.Join(root, ".git"), path)
		isVital := part == "" || shell.Among(filepath.ToSlash(part), "objects objects/pack refs refs/heads logs HEAD")
		if inside && isVital {
			return history
		}
	}
	return harmless
}

const personalFolders = `.ssh .gnupg .aws .kube .config .local
	Documents Desktop Downloads Pictures Library Projects projects code src work`

const systemFolders = `/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /nix /opt /proc /root /run /sbin
	/snap /srv /sys /tmp /usr /var /lib/modules /boot/efi /boot/grub /nix/store
	/usr/bin /usr/include /usr/lib /usr/lib64 /usr/libexec /usr/local /usr/sbin /usr/share /usr/src
	/usr/local/bin /usr/local/lib /usr/local/share /usr/local/etc /usr/local/include
	/var/cache /var/spool /var/mail /var/run /var/db /var/lib /var/log /var/www
	/var/lib/apt /var/lib/rpm /var/lib/dpkg /var/lib/docker /var/lib/mysql /var/lib/postgresql
	/etc/apache2 /etc/network /etc/netplan /etc/security /etc/default /etc/kubernetes /etc/docker /etc/apt
	/etc/nginx /etc/pam.d /etc/ssh /etc/ssl /etc/sudoers.d /etc/systemd
	/Applications /Library /System /System/Library /Users /Volumes /private /opt/homebrew
	/Windows /mnt/c /mnt/c/Users /mnt/c/Windows`

func isSystem(path string) bool {
	path = strings.TrimPrefix(path, filepath.VolumeName(path))
	if strings.HasPrefix(path, "/private/") {
		path = strings.TrimPrefix(path, "/private")
	}
	if shell.Among(filepath.Dir(path), "/lib /lib64 /boot /usr/lib /usr/lib64 /System") {
		return path != "/usr/lib/node_modules"
	}
	return isVitalFile(path) || shell.Among(path, systemFolders)
}

func isVitalFile(path string) bool {
	return shell.Among(path, "/etc/passwd /etc/shadow /etc/group /etc/fstab /etc/sudoers /bin/sh /bin/bash")
}
