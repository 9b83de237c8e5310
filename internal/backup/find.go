package backup

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// The words that stand for a timestamp.
const (
	First  = "first"
	Latest = "latest"
)

// Request names what to restore. Either name may be empty.
type Request struct{ Timestamp, File string }

// ParseRequest reads the arguments [TIMESTAMP] [FILE]. A single one is a timestamp if it looks like one.
func ParseRequest(args []string) (Request, error) {
	var request Request
	if len(args) == 2 || len(args) == 1 && isTimestamp(args[0]) {
		request.Timestamp = args[0]
		args = args[1:]
	}
	if len(args) == 0 {
		return request, nil
	}
	request.File = args[0]
	if request.File == "" {
		return request, fault.New("the file's name is empty").Try("Name a file, or leave it out to restore them all.")
	}
	return request, nil
}

// isTimestamp also accepts the path of a backup's folder.
func isTimestamp(word string) bool {
	return word == First || word == Latest || regexp.MustCompile(`^\d[\dTtZz:. -]*$`).MatchString(filepath.Base(word))
}

// find picks a backup by any unique start of its timestamp. Without one, it picks the latest that has the file.
func find(scope harness.Scope, request Request) (Backup, error) {
	names := Names(scope.Own())
	switch {
	case names == nil:
		return Backup{}, fault.New("there are no backups").In(scope.Own().Backups()).
			Try("A run makes one when it changes or removes a file of yours.")
	case request.Timestamp == First:
		return read(scope, names[0])
	case request.Timestamp == Latest, request == Request{}:
		return read(scope, names[len(names)-1])
	case request.Timestamp != "":
		return findByStart(scope, names, request.Timestamp)
	}
	for _, name := range slices.Backward(names) {
		b, err := read(scope, name)
		if err != nil || b.matching(scope, request.File) != nil {
			return b, err
		}
	}
	return Backup{}, fault.New("no backup has %s", request.File).Try("%s lists them.", scope.Command("backups"))
}

func findByStart(scope harness.Scope, names []string, stamp string) (Backup, error) {
	digits := strings.NewReplacer("-", "", ":", "", " ", "", ".", "", "T", "", "Z", "").Replace
	start := digits(strings.ToUpper(filepath.Base(stamp)))
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(digits(name), start) })
	switch {
	case len(names) == 0 || !isTimestamp(stamp):
		return Backup{}, fault.New("there is no backup %q", stamp).Try("%s lists them.", scope.Command("backups"))
	case len(names) > 1:
		return Backup{}, fault.New("%d backups start with %q", len(names), stamp).
			Try("Name one of: %s.", strings.Join(names, ", "))
	}
	return read(scope, names[0])
}

// matching returns the paths of a backup that a name means, or with no name, all of them.
func (b Backup) matching(scope harness.Scope, name string) []string {
	all := b.pathsOf(slices.Concat(b.Created, b.savedPaths()))
	if name == "" {
		return all
	}
	named := scope.Machine.Abs(name)
	entry := fsutil.InRealFolder(named)
	target := fsutil.Real(named)
	ending := string(filepath.Separator) + filepath.Clean(name)

	// The first meaning that fits any path counts: that file or folder, what it links to, or the end of a path.
	meanings := []func(path string) bool{
		func(path string) bool { return fsutil.Contains(entry, path) },
		func(path string) bool { return target != entry && fsutil.Contains(target, fsutil.Real(path)) },
		func(path string) bool { return strings.HasSuffix(path, ending) },
	}
	for _, means := range meanings {
		if slices.ContainsFunc(all, means) {
			return slices.DeleteFunc(all, func(path string) bool { return !means(path) })
		}
	}
	return nil
}
