package shell

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Find is what a find or fd command selects.
type Find struct {
	Roots    []string // absolute; those that cannot be known are left out
	Names    []string // patterns of which the name must match one
	Paths    []string // the same for the whole path
	Excluded []string // patterns that neither may match
	Narrowed bool     // some test other than the type and depth leaves files out
	Deletes  bool     // by -delete
	Type     string
	MinDepth int
	MaxDepth int // 0 for no limit
}

// Find reads the arguments of find or fd.
func (c *Command) Find() Find {
	if c.Program != "find" {
		return c.fd()
	}
	args := c.Args
	for len(args) > 0 && Among(args[0].Text, "-H -L -P -E") {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg Word) bool { return strings.HasPrefix(arg.Text, "-") || Among(arg.Text, "( !") })
	if end < 0 {
		end = len(args)
	}
	find := Find{Roots: c.roots(args[:end])}
	tests := Texts(args[end:])
	find.readTests(tests)
	if removesUntested(tests) {
		find.Names, find.Paths, find.Narrowed = nil, nil, false
	}
	return find
}

func (c *Command) roots(words []Word) (roots []string) {
	if len(words) == 0 {
		words = []Word{{Text: "."}}
	}
	for _, word := range words {
		if word.Known() {
			roots = append(roots, c.Files(word)...)
		}
	}
	return roots
}

// removesUntested reports whether a removal has no test before it in its own alternative, as in "-delete -name x".
func removesUntested(tests []string) bool {
	start, depth := 0, 0
	for i, test := range tests {
		switch {
		case test == "(":
			depth++
		case test == ")":
			depth--
		case depth == 0 && Among(test, "-o -or"):
			start = i + 1
		case test == "-delete", test == "rm" && i > 0 && Among(tests[i-1], "-exec -execdir"):
			var alternative Find
			if alternative.readTests(tests[start:i]); !alternative.Narrowed {
				return true
			}
			start = max(start, i-100) // bounds the work on a very long line
		}
	}
	return false
}

func (f *Find) readTests(tests []string) {
	tests = append(slices.Clip(tests), "", "", "")
	for i := 0; i < len(tests)-3; i++ {
		test, value := tests[i], tests[i+1]
		negated := i > 0 && Among(tests[i-1], "! -not") || tests[i+2] == "-prune" && Among(tests[i+3], "-o -or")
		switch {
		case Among(test, "-name -iname -path -ipath -wholename") && negated:
			f.Excluded = append(f.Excluded, value)
		case Among(test, "-name -iname"):
			f.Names, f.Narrowed = append(f.Names, value), f.Narrowed || !Among(value, "* ?* *.*")
		case Among(test, "-path -ipath -wholename"):
			f.Paths, f.Narrowed = append(f.Paths, value), f.Narrowed || !Among(value, "* ./*")
		case test == "-type":
			f.Type = value
		case test == "-mindepth":
			f.MinDepth, _ = strconv.Atoi(value)
		case test == "-maxdepth":
			f.MaxDepth, _ = strconv.Atoi(value)
		case test == "-delete":
			f.Deletes = true
		case Among(test, "-regex -iregex -empty -size -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -user -group -perm -lname -xtype -inum -samefile"):
			f.Narrowed = true
		}
	}
}

func (c *Command) fd() Find {
	args := c.Args
	if i := slices.IndexFunc(args, func(arg Word) bool { return Among(arg.Text, "-x -X --exec --exec-batch") }); i >= 0 {
		args = args[:i]
	}
	flags := ParseFlags(args, "-e -t -d -E --extension --type --max-depth --exclude")
	find := Find{Roots: c.roots(flags.From(1)), Excluded: Texts(flags.Values("-E --exclude"))}
	if !flags.Has("-H -u --hidden") {
		find.Excluded = append(find.Excluded, ".?*")
	}
	name := strings.NewReplacer(`\`, "", "^", "", "$", "", ".*", "*").Replace(flags.Operand(0))
	find.Names = []string{"*" + name + "*" + flags.Value("-e --extension")}
	find.Narrowed = strings.Trim(find.Names[0], "*.") != ""
	return find
}

// Selects reports whether the name and path tests let through path, which lies under root.
func (f Find) Selects(root, path string) bool {
	matches := f.matcher(root, path)
	wanted := len(f.Names)+len(f.Paths) == 0 || slices.ContainsFunc(f.Names, matches) || slices.ContainsFunc(f.Paths, matches)
	return wanted && !slices.ContainsFunc(f.Excluded, matches)
}

func (f Find) matcher(root, path string) func(pattern string) bool {
	return func(pattern string) bool {
		if strings.Contains(pattern, "/") {
			return Match(pattern, "."+strings.TrimPrefix(path, root)) || Match(pattern, path)
		}
		return Match(pattern, filepath.Base(path))
	}
}

// Matches returns the entries that pass the name, path, type and depth tests, within Walk's bound.
func (f Find) Matches() (paths []string) {
	const maxRoots = 16
	for _, root := range f.Roots[:min(len(f.Roots), maxRoots)] {
		Walk(root, func(path string, entry fs.DirEntry, depth int) bool {
			if (f.Type == "" || (f.Type == "d") == entry.IsDir()) && f.Selects(root, path) {
				paths = append(paths, path)
			}
			return depth != f.MaxDepth && !slices.ContainsFunc(f.Excluded, f.matcher(root, path))
		})
	}
	return paths
}
