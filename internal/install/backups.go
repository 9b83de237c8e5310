package install

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/internal/apply"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/plan"
)

// The names that stand for a timestamp.
const (
	FirstBackup  = "first"
	LatestBackup = "latest"
)

// BackupNames lists the scope's backups, oldest first.
func (p *Pipeline) BackupNames() []string { return apply.BackupNames(p.Own()) }

// ReadBackup reads one backup's manifest.
func (p *Pipeline) ReadBackup(name string) (apply.Backup, error) {
	return apply.ReadBackup(filepath.Join(p.Own().Backups(), name), p.Shared())
}

// PathOf is where a path that a manifest lists is on this machine.
func (p *Pipeline) PathOf(listed string) string {
	if filepath.IsAbs(listed) {
		return listed
	}
	return filepath.Join(fsutil.Real(p.Store().Base), listed)
}

// IsTimestamp reports whether an argument names a backup, and not a file.
func IsTimestamp(word string) bool {
	return word == FirstBackup || word == LatestBackup || regexp.MustCompile(`^\d[\dTtZz:. -]*$`).MatchString(filepath.Base(word))
}

// findBackup picks by any unique start of a timestamp. Without one, it picks the latest backup that has the file.
func (r *runner) findBackup(stamp, file string) (apply.Backup, error) {
	names, see := r.BackupNames(), "`playbook backups"+r.Flag()+"` lists them."
	if names == nil {
		return apply.Backup{}, fault.New("there are no backups").In(r.Own().Backups()).Try("A run makes one when it changes or removes a file of yours.")
	}
	switch {
	case stamp == FirstBackup:
		return r.ReadBackup(names[0])
	case stamp == "" && file != "":
		for _, name := range slices.Backward(names) {
			if backup, err := r.ReadBackup(name); err != nil || r.matching(backup, file) != nil {
				return backup, err
			}
		}
		return apply.Backup{}, fault.New("no backup has %s", file).Try("%s", see)
	case stamp == "" || stamp == LatestBackup:
		return r.ReadBackup(names[len(names)-1])
	}
	digits := strings.NewReplacer("-", "", ":", "", " ", "", ".", "", "T", "", "Z", "").Replace
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(digits(name), digits(strings.ToUpper(filepath.Base(stamp))))
	})
	switch {
	case len(names) == 0 || !IsTimestamp(stamp):
		return apply.Backup{}, fault.New("there is no backup %q", stamp).Try("%s", see)
	case len(names) > 1:
		return apply.Backup{}, fault.New("%d backups start with %q", len(names), stamp).Try("Name one of: %s.", strings.Join(names, ", "))
	}
	return r.ReadBackup(names[0])
}

// matching lists the paths of a backup that a name means: the file, those in the folder, or else those that end with it.
func (r *runner) matching(backup apply.Backup, name string) (paths []string) {
	all := slices.Clone(backup.Created)
	for _, file := range backup.Files {
		all = append(all, file.Path)
	}
	if name == "" {
		return all
	}
	named := r.Machine.Abs(name)
	entry := filepath.Join(fsutil.Real(filepath.Dir(named)), filepath.Base(named))
	for _, means := range []func(path string) bool{
		func(path string) bool { _, inside := fsutil.Within(entry, path); return inside },
		func(path string) bool {
			_, inside := fsutil.Within(fsutil.Real(named), fsutil.Real(path))
			return inside && fsutil.Real(named) != entry
		},
		func(path string) bool {
			return strings.HasSuffix(path, string(filepath.Separator)+filepath.Clean(name))
		},
	} {
		if paths = slices.DeleteFunc(slices.Clone(all), func(path string) bool { return !means(r.PathOf(path)) }); len(paths) > 0 {
			return paths
		}
	}
	return nil
}

// earlier reads what a backup has of a file, or without one, all of it.
func (r *runner) earlier(backup apply.Backup, name string) (earlier plan.Earlier, err error) {
	paths := r.matching(backup, name)
	if paths == nil {
		return earlier, fault.New("backup %s does not have %s", filepath.Base(backup.Dir), name).
			Try("`playbook backups%s` lists what each one has. Name a skill by its folder.", r.Flag())
	}
	earlier.Nodes = map[string]fsutil.Node{}
	for _, path := range paths {
		earlier.Nodes[r.PathOf(path)] = fsutil.Node{}
	}
	for _, file := range backup.Files {
		if slices.Contains(paths, file.Path) {
			if earlier.Nodes[r.PathOf(file.Path)], err = backup.Load(file); err != nil {
				return earlier, err
			}
		}
	}
	for _, folder := range backup.Folders {
		if name == "" {
			earlier.Folders = append(earlier.Folders, r.PathOf(folder))
		}
	}
	return earlier, nil
}
