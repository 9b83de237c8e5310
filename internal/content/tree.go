package content

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// MaxTextSize bounds each Markdown, TOML and YAML file of a rules repo, and each layer of rules with its imports.
const MaxTextSize = 4 << 20

// A tree is a folder of content. Its methods take names from its top, and give errors that users can act on.
type tree struct {
	files fs.FS
	disk  diskFolder // where it is on disk, for messages and for following links
}

// newTree reads dir from files, or with nil from the disk.
func newTree(dir string, files fs.FS) tree {
	const separator = string(filepath.Separator)
	disk := diskFolder(strings.TrimSuffix(dir, separator) + separator)
	if files == nil {
		files = disk
	}
	return tree{files: files, disk: disk}
}

// treeAround returns the tree that holds a path on disk, and the path's name in it.
func treeAround(path string) (t tree, name string) {
	dir, name := filepath.Split(path)
	return tree{files: diskFolder(dir), disk: diskFolder(dir)}, name
}

// diskFolder is a folder's path with its final separator. Unlike os.DirFS, it opens names that are not UTF-8.
type diskFolder string

func (d diskFolder) join(name string) string                    { return string(d) + filepath.FromSlash(name) }
func (d diskFolder) Open(name string) (fs.File, error)          { return os.Open(d.join(name)) }
func (d diskFolder) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.join(name)) }
func (d diskFolder) ReadFile(name string) ([]byte, error)       { return os.ReadFile(d.join(name)) }
func (d diskFolder) ReadLink(name string) (string, error)       { return os.Readlink(d.join(name)) }
func (d diskFolder) Stat(name string) (fs.FileInfo, error)      { return os.Stat(d.join(name)) }
func (d diskFolder) Lstat(name string) (fs.FileInfo, error)     { return os.Lstat(d.join(name)) }

// path is where a name is on disk.
func (t tree) path(name string) string { return filepath.Clean(t.disk.join(name)) }

func (t tree) exists(name string) bool {
	_, err := fs.Stat(t.files, name)
	return err == nil
}

func (t tree) isFolder(name string) bool {
	info, err := fs.Stat(t.files, name)
	return err == nil && info.IsDir()
}

func (t tree) isLink(name string) bool {
	_, err := fs.ReadLink(t.files, name)
	return err == nil
}

// entries lists a folder in order. A missing folder is an empty one.
func (t tree) entries(folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(t.files, folder)
	if err != nil && !fsutil.IsAbsent(err) {
		return nil, fsutil.Failure(t.path(folder), "read", err)
	}
	return entries, nil
}

// names is entries without the hidden ones.
func (t tree) names(folder string) (names []string, err error) {
	entries, err := t.entries(folder)
	for _, entry := range entries {
		if !isHidden(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// namesWith returns the names that have one of the extensions.
func (t tree) namesWith(folder string, extensions ...string) (matching []string, err error) {
	names, err := t.names(folder)
	for _, name := range names {
		extension := strings.ToLower(path.Ext(name))
		if !slices.Contains(extensions, extension) {
			continue
		}
		if extension != path.Ext(name) {
			return nil, wrongCase(t.path(folder+"/"+name), fsutil.Stem(name)+extension)
		}
		matching = append(matching, name)
	}
	return matching, err
}

// checkCase catches a name that would work on one file system and be passed over on another.
func (t tree) checkCase(folder string, names []string, want string) error {
	for _, name := range names {
		if strings.EqualFold(name, want) && !slices.Contains(names, want) {
			return wrongCase(t.path(folder+"/"+name), want)
		}
	}
	return nil
}

// checkMissing is checkCase for a file that was not found.
func (t tree) checkMissing(name string) error {
	names, _ := t.names(path.Dir(name)) // A folder that cannot be listed shows no other spelling.
	return t.checkCase(path.Dir(name), names, path.Base(name))
}

// read returns a file's bytes, or nil when there is none.
func (t tree) read(name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(t.files, name)
	switch {
	case fsutil.IsAbsent(err):
		return nil, nil
	case err != nil:
		return nil, fsutil.Failure(t.path(name), "read", err)
	case !info.Mode().IsRegular():
		return nil, fault.New("is not a regular file").In(t.path(name)).Try("Put a text file there.")
	case info.Size() > limit:
		return nil, tooLarge(t.path(name), limit)
	}
	raw, err := fs.ReadFile(t.files, name)
	if err != nil {
		return nil, fsutil.Failure(t.path(name), "read", err)
	}
	return raw, nil
}

// text returns a file as UTF-8 with LF endings, or nil when there is none.
func (t tree) text(name string) ([]byte, error) {
	raw, err := t.read(name, MaxTextSize)
	if raw == nil {
		return nil, err
	}
	text := fsutil.Text(raw)
	if IsPointer(text) {
		return nil, pointerFailure(t.path(name))
	}
	return text, nil
}

// ReadText returns a file on disk as a rules repo's would be read: as UTF-8 with LF endings, or nil when there is none.
func ReadText(path string) ([]byte, error) {
	t, name := treeAround(path)
	return t.text(name)
}

// ReadHarnessText is ReadText for a file that a harness reads, which may be far larger.
func ReadHarnessText(path string) ([]byte, error) {
	t, name := treeAround(path)
	raw, err := t.read(name, fsutil.MaxFileSize)
	if raw == nil {
		return nil, err
	}
	return fsutil.Text(raw), nil
}

// checkEncoding names the first line of a file that is not UTF-8. The caller names the file.
func checkEncoding(text []byte) error {
	isText := func(text []byte) bool { return utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 }
	if isText(text) {
		return nil
	}
	lines := bytes.Split(text, []byte("\n"))
	first := slices.IndexFunc(lines, func(line []byte) bool { return !isText(line) })
	return fault.New("is not UTF-8 text").At(first+1, 0).Try("Save it as UTF-8.")
}

func tooLarge(path string, limit int64) error {
	return fault.New("too large: the limit is %d MB", limit>>20).In(path).Try("Make it smaller.")
}

func wrongCase(path, want string) error {
	return fault.New("the letter case of this name is wrong").In(path).Try("Rename it to %s.", want)
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func isReadme(name string) bool { return strings.EqualFold(name, "README.md") }
