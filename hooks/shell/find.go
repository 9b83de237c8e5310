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
	for len(args) > 0 && args[0].Is("-H -L -P -E") {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg Word) bool { return strings.HasPrefix(arg.Text, "-") || arg.Is("( !") })
	if end < 0 {
		end = len(args)
	}
	find := Find{Roots: c.roots(args[:end])}
	tests := Texts(args[end:])
	find.readTests(tests)
	if removesUntested(tests) {
		find.Names = nil
		find.Paths = nil
		find.Narrowed = false
	}
	return find
}

func (c *Command) roots(words []Word) []string {
	if len(words) == 0 {
		words = Words(".")
	}
	return c.knownFiles(words)
}

// knownFiles is Files for each of the words that has no unknown part.
func (c *Command) knownFiles(words []Word) (paths []string) {
	for _, word := range words {
		if word.Known() {
			paths = append(paths, c.Files(word)...)
		}
	}
	return paths
}

// removesUntested reports whether a removal has no test before it in its own alternative, as in "-delete -name x".
func removesUntested(tests []string) bool {
	var start, depth int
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
			alternative.readTests(tests[start:i])
			if !alternative.Narrowed {
				return true
			}
			start = max(start, i-100) // bounds the work on a very long line
		}
	}
	return false
}

func (f *Find) readTests(tests []string) {
	const otherTests = `-regex -iregex -empty -size -mtime -mmin -atime -amin -ctime -cmin -newer -newermt
		-user -group -perm -lname -xtype -inum -samefile`
	padded := slices.Concat(tests, []string{"", "", ""}) // so that looking ahead needs no checks
	for i, test := range tests {
		value := padded[i+1]
		isNegated := i > 0 && Among(tests[i-1], "! -not")
		isPruned := padded[i+2] == "-prune" && Among(padded[i+3], "-o -or")
		switch {
		case Among(test, "-name -iname -path -ipath -wholename") && (isNegated || isPruned):
			f.Excluded = append(f.Excluded, value)
		case Among(test, "-name -iname"):
			f.Names = append(f.Names, value)
			f.Narrowed = f.Narrowed || !Among(value, "* ?* *.*")
		case Among(test, "-path -ipath -wholename"):
			f.Paths = append(f.Paths, value)
			f.Narrowed = f.Narrowed || !Among(value, "* ./*")
		case test == "-type":
			f.Type = value
		case test == "-mindepth":
			f.MinDepth, _ = strconv.Atoi(value)
		case test == "-maxdepth":
			f.MaxDepth, _ = strconv.Atoi(value)
		case test == "-delete":
			f.Deletes = true
		case Among(test, otherTests):
			f.Narrowed = true
		}
	}
}

func (c *Command) fd() Find {
	args := before(c.Args, "-x -X --exec --exec-batch")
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
	patterns := slices.Concat(f.Names, f.Paths)
	wanted := len(patterns) == 0 || slices.ContainsFunc(patterns, matches)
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

// found walks the commands that find or fd runs on its results.
func (w *walker) found(cmd *Command, f frame) {
	item := Word{Text: Unknown, From: []*Command{cmd}}
	for i := 0; i < len(cmd.Args); i++ {
		if !cmd.Args[i].Is("-exec -execdir -ok -okdir -x -X --exec --exec-batch") {
			continue
		}
		template := before(cmd.Args[i+1:], "; +")
		words := w.substitute(template, "{}", item)
		if cmd.Program != "find" && len(words) > 0 && Index(template, "{}") < 0 {
			words = append(words, item)
		}
		w.run(words, nil, f.subshell())
		i += len(template)
	}
}
