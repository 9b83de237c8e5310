package destructive

import (
	"cmp"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

func checkDisks(cmd *shell.Command) *hooks.Verdict {
	isDisk := diskTest(cmd)
	overwrites := !cmd.Is("chmod chown touch mkdir rmdir rm mv ln") && slices.ContainsFunc(cmd.Changes(), isDisk)
	if overwrites || formats(cmd) {
		return shell.Deny("disk", "Stopped a command that formats or overwrites a disk: all data on it would be lost. Work on an image file instead, or give the user the command to run.")
	}
	return nil
}

func formats(cmd *shell.Command) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(cmd.Args, func(arg shell.Word) bool { return shell.Among(arg.Text, words) })
	}
	isDisk := diskTest(cmd)
	onDisk := slices.ContainsFunc(cmd.Args, isDisk)
	switch {
	case strings.HasPrefix(cmd.Program, "mkfs") || strings.HasPrefix(cmd.Program, "newfs") || cmd.Is("mke2fs mkdosfs mkntfs mkswap blkdiscard"):
		return (onDisk || hasUnknownTarget(cmd)) && !has("-N --dry-run") && (!has("-n") || !cmd.Is("mke2fs mkfs.ext4 mkfs.ext3 mkfs.ext2"))
	case cmd.Is("diskutil"):
		return len(cmd.Args) > 0 && shell.Among(strings.ToLower(cmd.Args[0].Text), "erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk reformat")
	case !onDisk:
		return false
	case cmd.Is("wipefs"):
		flags := shell.ParseFlags(cmd.Args, "")
		return flags.Has("-a --all -o --offset") && !flags.Has("-n --no-act")
	case cmd.Is("fdisk sfdisk gdisk sgdisk"):
		return !has("-l --list -d --dump -p --print -J --json -s -V --verify")
	case cmd.Is("parted cryptsetup nvme"):
		return has("mklabel mktable mkpart rm luksFormat erase luksErase format sanitize")
	case cmd.Is("ddrescue"):
		return slices.ContainsFunc(shell.ParseFlags(cmd.Args, "").From(1), isDisk)
	}
	return cmd.Is("pvcreate") || cmd.Is("zpool mdadm") && has("create --create") || cmd.Is("badblocks") && cmd.HasArgs("-w")
}

func hasUnknownTarget(cmd *shell.Command) bool {
	operands := shell.ParseFlags(cmd.Args, "-L -n -U -t -b -d -E -O -m --label --type").Operands
	return slices.ContainsFunc(operands, isUnknownDevice)
}

// isUnknownDevice matches $NAME and ${NAME}p1.
func isUnknownDevice(word shell.Word) bool {
	return strings.TrimRight(word.Text, "p0123456789") == shell.Unknown
}

// diskTest returns namesDisk for the paths that cmd means, which may be relative to /dev.
func diskTest(cmd *shell.Command) func(shell.Word) bool {
	return func(word shell.Word) bool {
		if strings.HasPrefix(word.Text, "/") || strings.HasPrefix(cmd.Dir, "/dev") {
			word.Text = cmp.Or(cmd.Path(word), word.Text)
		}
		return namesDisk(word)
	}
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
	if group, _, nested := strings.Cut(name, "/"); nested { // a volume group, unless it is one of the kernel's own folders
		return !shell.Among(group, "shm fd pts tcp udp mqueue input snd dri net bus serial usb hugepages null")
	}
	for prefix := range strings.SplitSeq("sd hd vd xvd nvme mmcblk disk rdisk md dm- loop nbd root "+shell.Unknown, " ") {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
