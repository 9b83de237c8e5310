package secrets

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"playbook/hooks/shell"
	"playbook/hooks/shell/oneliner"
)

// carriers are the calls whose result still holds their argument. Any other call, such as len or an HTTP request, consumes it.
const carriers = "open Path read read_text readFile readFileSync readTextFile readTextFileSync file readlines foreach file_get_contents expanduser expand_path join resolve " +
	"str repr dict list sorted format dumps dump stringify parse load loads safe_load entries values assign dotenv_values b64encode encode decode from String " +
	"for if each map forEach Dumper json_encode copyfileobj createReadStream fromEntries filter inspect pformat tuple set enumerate"

// script follows secrets through an interpreter's code, statement by statement.
type script struct {
	oneliner.Code
	guard      *guard
	cmd        *shell.Command
	tainted    map[string]*leak
	paths      map[string]bool // the tainted names that hold a file's path, and not yet its content
	readsFiles bool
	names      func() (bool, *leak) // findNames, computed once
	sending    bool                 // the question is what it sends in a request, not what it prints
}

// interpreted returns the secret that an interpreter's inline code prints.
func (g *guard) interpreted(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "-e -E -c -m -r -I -M --eval")
	if cmd.Is("perl ruby") && flags.Has("-n -p") && !flags.Has("-i") {
		in := g.input(cmd, flags.Operands)
		if in != nil && !in.isMaskedBy(flags.Value("-e"), true, false) && !printsNames(flags.Value("-e")) {
			return in
		}
	}
	if shell.Among(flags.Value("-m"), "json.tool base64") {
		return g.input(cmd, flags.Operands)
	}
	return g.inCode(cmd, false)
}

// printsNames reports whether a line filter prints only what it captured before the equals sign.
func printsNames(code string) bool {
	return shell.Match("*print*$1*/^(*)=/*", code) || shell.Match("*/^(*)=/*print*$1*", code)
}

func (g *guard) inCode(cmd *shell.Command, sending bool) *leak {
	s := script{Code: cmd.Code, guard: g, cmd: cmd, tainted: map[string]*leak{}, paths: map[string]bool{}, sending: sending}
	s.names = sync.OnceValues(s.findNames)
	s.readsFiles = slices.ContainsFunc(s.Code, func(token oneliner.Token) bool {
		name := strings.ToLower(token.Text)
		return token.Kind == oneliner.Name && (strings.Contains(name, "read") || strings.Contains(name, "open") || strings.Contains(name, "file"))
	})
	printsResult := !sending && (cmd.Is("Rscript") || cmd.Language() == "node" && shell.ParseFlags(cmd.Args, "").Has("-p --print"))
	for start, end := 0, 0; start < len(s.Code); start = end + 1 {
		for end = start; s.At(end).Kind != oneliner.Break; {
			end++
		}
		if found := s.statement(start, end, printsResult && end >= len(s.Code)-1); found != nil {
			return found
		}
	}
	return nil
}

func (s *script) statement(start, end int, printsResult bool) *leak {
	const maxSources = 20
	for i, sources := start, 0; i < end && sources < maxSources; i++ {
		found, last := s.source(i)
		if found == nil {
			continue
		}
		sources++
		printed, carried := s.follow(i, last)
		if !carried {
			continue
		}
		if s.sending && printed && s.isBody(start, i) || !s.sending && (printed || printsResult || s.printsBare(start, end)) {
			return found
		}
		if s.Is(start+1, "{") && s.Is(s.Close(start+1)+1, "=") && found.source == environment { // const {A, B} = process.env
			for _, name := range s.Code[start+2 : s.Close(start+1)] {
				s.tainted[name.Text] = variables([]string{name.Text})
			}
			return nil
		}
		if s.Is(start+1, ".") && s.Is(start+2, "read", "read_file") && i > start+2 { // a parser that loads the file
			s.tainted[s.At(start).Text] = found
		}
		if s.Code[i].Kind == oneliner.String && s.Is(start+1, "=") && (i == start+2 || s.Is(i-2, "Path")) && end-i <= 2 {
			s.paths[s.Code[start].Text] = true
		}
		if s.bind(start, end, i, found) {
			i = start - 1 // a loop's body may use the name in the same statement
		}
	}
	return nil
}

// isBody reports whether token i is in a request's body, and not among its credentials.
func (s *script) isBody(start, i int) bool {
	for i--; i > start && !s.Is(i, "headers", "auth", "cert", "key", "verify"); i-- {
		if s.Is(i, "data", "body", "files", "json", "content") {
			return true
		}
	}
	return false
}

// printsBare reports whether the statement prints without brackets, as Ruby, Perl and PHP do, or passes print as a callback.
func (s *script) printsBare(start, end int) bool {
	for i := start; i < end; i++ {
		if s.IsPrint(i) && !s.Is(i+1, "(") || s.Is(i, "stdout") && s.Is(i+1, ")") && s.Is(i-2, "sys", "process") {
			return true
		}
	}
	return false
}

// source returns the secret that the expression at token i yields, and the index of its last token.
func (s *script) source(i int) (*leak, int) {
	switch token := s.Code[i]; {
	case token.Kind == oneliner.String:
		return s.opened(i), i
	case token.Kind != oneliner.Name:
	case s.Is(i, "environ") && s.Is(i+1, "as"):
		s.tainted[s.At(i+2).Text] = &leak{source: environment}
	case s.Is(i, "environ", "ENV", "_ENV", "_SERVER", "getenv") && !s.Is(i-1, "import"), s.Is(i, "env") && s.Is(i-2, "process", "Deno", "Bun"):
		return s.lookup(i, &leak{source: environment})
	case s.Is(i, "dotenv_values", "parsed") && !s.Is(i-1, "import") && strings.Contains(s.cmd.Runs.Text, "dotenv"):
		last := i
		if s.Is(i+1, "(") {
			last = s.Close(i + 1)
		}
		return s.lookup(last, &leak{source: secretFile, name: ".env"})
	case s.Is(i, "get_password") && s.Is(i+1, "("):
		return &leak{source: tokenCommand, name: "keyring.get_password", single: true}, s.Close(i + 1)
	case s.Is(i, "get_key") && s.Is(i+1, "("):
		return variables([]string{s.At(s.Close(i+1) - 1).Text}), s.Close(i + 1)
	case s.paths[token.Text] && !s.Is(i-2, "open") && !strings.HasPrefix(s.At(i-2).Text, "read") && !s.Is(i+2, "open", "read_text", "read_bytes"):
	case s.Is(i, "stdin", "STDIN"):
		return s.guard.stdin(s.cmd), i
	case s.tainted[token.Text] != nil && !s.Is(i-1, ".") && !s.Is(i+1, "=", "in", "of"):
		byName := s.Is(i+1, "[") && s.At(i+2).Kind == oneliner.String && s.At(i+2).Text == strings.ToUpper(s.At(i+2).Text)
		if byName || s.tainted[token.Text].source == environment && s.Is(i+1, ".") && (s.Is(i+2, "get") || s.At(i+2).Text == strings.ToUpper(s.At(i+2).Text)) {
			return s.lookup(i, s.tainted[token.Text])
		}
		return s.tainted[token.Text], i
	}
	return nil, i
}

// lookup judges a use of a table of variables: one name in it, or all of it.
func (s *script) lookup(i int, whole *leak) (*leak, int) {
	if s.Is(i+1, ".") && s.Is(i+2, "get", "fetch") {
		i += 2
	}
	switch {
	case s.Is(i+1, "[", "(", "{") && !s.Is(i+2, ")"):
		last := s.Close(i + 1)
		if s.Is(last+1, "=") && !s.Is(last+2, "=") {
			return nil, i
		}
		if key := s.At(i + 2); key.Kind == oneliner.Name && strings.ToLower(key.Text) == key.Text {
			return s.computed(whole), last
		}
		return variables([]string{s.At(i + 2).Text}), last
	case s.Is(i+1, ".") && !s.Is(i+2, "items", "values", "copy", "to_h", "to_a", "inspect", "each", "map", "sort", "toObject"):
		return variables([]string{s.At(i + 2).Text}), i + 2
	}
	return whole, i
}

// computed judges a lookup whose name is in a variable, by where the code may get names from.
func (s *script) computed(whole *leak) *leak {
	listsAll, named := s.names()
	if listsAll {
		return whole
	}
	return named
}

// findNames reports whether the code lists every variable, and otherwise returns a secret one that it spells out.
func (s *script) findNames() (listsAll bool, named *leak) {
	for _, listing := range [...]string{"in os.environ", "sorted(os.environ", "keys %ENV", "keys(process.env", "in process.env"} {
		if strings.Contains(s.cmd.Runs.Text, listing) {
			return true, nil
		}
	}
	var names []string
	for _, token := range s.Code {
		if token.Kind == oneliner.String && token.Text == strings.ToUpper(token.Text) && token.Text != "*" {
			names = append(names, token.Text)
		}
	}
	return false, variables(names)
}

// opened returns the secret file that the string at i names, if a call reads it.
func (s *script) opened(i int) *leak {
	const maxNesting = 4
	path := strings.TrimPrefix(s.Code[i].Text, "<")
	if strings.ContainsAny(path, " \n") || path == "" || s.Is(i, "dotenv") {
		return nil
	}
	reads := s.Is(i-1, "=", "/", "read", "readlines", "foreach") || s.Is(i-2, "open") || s.Is(i-3, "open")
	for open, n := s.Code[i].Opener, 0; open >= 0 && n < maxNesting; open, n = s.Code[open].Opener, n+1 {
		if s.Is(open-1, "open") && s.OpensForWriting(open-1) {
			return nil
		}
		reads = reads || s.Is(open-1, "open", "Path", "file", "foreach", "file_get_contents", "createReadStream") || strings.HasPrefix(s.At(open-1).Text, "read")
	}
	if !reads || !s.readsFiles {
		return nil
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(s.guard.call.Home, rest)
	}
	if s.Is(i-1, "/", ",") && s.At(i-2).Kind == oneliner.String {
		path = filepath.Join(s.Code[i-2].Text, path)
	}
	return s.guard.file(cmp.Or(s.cmd.Path(shell.Word{Text: path}), path))
}
