package destructive

import (
	"cmp"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

func checkDisks(cmd *shell.Command) *hooks.Verdict {
	overwrites := !cmd.Is("chmod chown touch mkdir rmdir rm mv ln") && hasDisk(cmd, cmd.Changes())
	if overwrites || formats(cmd) {
		return judge.Deny("disk", "Stopped a command that formats or overwrites a disk: all data on it would be lost."+
			" Work on an image file instead, or give the user the command to run.")
	}
	return nil
}

func formats(cmd *shell.Command) bool {
	switch {
	case shell.MatchAny(cmd.Program, "mkfs*", "newfs*"), cmd.Is("mke2fs mkdosfs mkntfs mkswap blkdiscard"):
		operands := shell.ParseFlags(cmd.Args, "-L -n -U -t -b -d -E -O -m --label --type").Operands
		isDryRun := cmd.HasAny("-N --dry-run") || cmd.Is("mke2fs mkfs.ext4 mkfs.ext3 mkfs.ext2") && cmd.HasAny("-n")
		return !isDryRun && (hasDisk(cmd, cmd.Args) || slices.ContainsFunc(operands, isUnknownDevice))
	case cmd.Is("diskutil"):
		verb := strings.ToLower(cmd.Arg(0).Text)
		return shell.Among(verb, "erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk reformat")
	case !hasDisk(cmd, cmd.Args):
		return false
	case cmd.Is("wipefs"):
		flags := shell.ParseFlags(cmd.Args, "")
		return flags.Has("-a --all -o --offset") && !flags.Has("-n --no-act")
	case cmd.Is("fdisk sfdisk gdisk sgdisk"):
		return !cmd.HasAny("-l --list -d --dump -p --print -J --json -s -V --verify")
	case cmd.Is("parted cryptsetup nvme"):
		return cmd.HasAny("mklabel mktable mkpart rm luksFormat erase luksErase format sanitize")
	case cmd.Is("ddrescue"):
		return hasDisk(cmd, shell.ParseFlags(cmd.Args, "").From(1))
	case cmd.Is("zpool mdadm"):
		return cmd.HasAny("create --create")
	}
	return cmd.Is("pvcreate") || cmd.Is("badblocks") && cmd.HasArgs("-w")
}

// hasDisk reports whether any of cmd's words names a disk. They may be relative to /dev.
func hasDisk(cmd *shell.Command, words []shell.Word) bool {
	return slices.ContainsFunc(words, func(word shell.Word) bool {
		if strings.HasPrefix(word.Text, "/") || strings.HasPrefix(cmd.Dir, "/dev") {
			word.Text = cmp.Or(cmd.Path(word), word.Text)
		}
		return namesDisk(word)
	})
}

// isUnknownDevice matches $NAME and ${NAME}p1.
func isUnknownDevice(word shell.Word) bool {
	return strings.TrimRight(word.Text, "p0123456789") == shell.Unknown
}

func namesDisk(word shell.Word) bool {
	if lister := shell.Origin(word.From); lister != nil && isUnknownDevice(word) {
		return lister.Is("lsblk blkid findmnt")
	}
	if isUnknownDevice(word) && len(word.Vars) == 1 { // $DEVICE, ${TARGET_DISK}1
		name := strings.ToLower(word.Vars[0])
		return shell.Among(name[strings.LastIndexByte(name, '_')+1:], "dev device disk drive partition")
	}
	name, ok := strings.CutPrefix(word.Text, "/dev/")
	if !ok {
		return false
	}
	if group, _, nested := strings.Cut(name, "/"); nested { // a volume group, unless the folder is the kernel's own
		return !shell.Among(group, "shm fd pts tcp udp mqueue input snd dri net bus serial usb hugepages null")
	}
	prefixes := strings.Fields("sd hd vd xvd nvme mmcblk disk rdisk md dm- loop nbd root " + shell.Unknown)
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
