package secrets

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"playbook/hooks/shell"
	"playbook/hooks/shell/oneliner"
)

// carriers are the calls whose result still holds their argument. Any other call, such as len, consumes it.
const carriers = `open Path read read_text readFile readFileSync readTextFile readTextFileSync file readlines foreach
	file_get_contents expanduser expand_path join resolve str repr dict list sorted format dumps dump stringify parse
	load loads safe_load entries values assign dotenv_values b64encode encode decode from String for if each map forEach
	Dumper json_encode copyfileobj createReadStream fromEntries filter inspect pformat tuple set enumerate`

// script follows secrets through an interpreter's code, statement by statement.
type script struct {
	oneliner.Code
	guard      *guard
	cmd        *shell.Command
	tainted    map[string]*leak // the names that hold a secret
	paths      map[string]bool  // the tainted names that hold a file's path, and not yet its content
	readsFiles bool
	names      func() (bool, *leak) // findNames, computed once
	sending    bool                 // the question is what it sends in a request, not what it prints
}

// interpreted returns the secret that an interpreter's inline code prints.
func (g *guard) interpreted(cmd *shell.Command) *leak {
	flags := shell.ParseFlags(cmd.Args, "-e -E -c -m -r -I -M --eval")
	if cmd.Is("perl ruby") && flags.Has("-n -p") && !flags.Has("-i") {
		in := g.input(cmd, flags.Operands)
		printsNames := shell.MatchAny(flags.Value("-e"), "*print*$1*/^(*)=/*", "*/^(*)=/*print*$1*")
		if in != nil && !in.isMaskedBy(flags.Value("-e"), true, false) && !printsNames {
			return in
		}
	}
	if shell.Among(flags.Value("-m"), "json.tool base64") {
		return g.input(cmd, flags.Operands)
	}
	return g.inCode(cmd, false)
}

func (g *guard) inCode(cmd *shell.Command, sending bool) *leak {
	s := script{Code: cmd.Code, guard: g, cmd: cmd, sending: sending,
		tainted: map[string]*leak{}, paths: map[string]bool{}}
	s.names = sync.OnceValues(s.findNames)
	s.readsFiles = slices.ContainsFunc(s.Code, func(token oneliner.Token) bool {
		return token.Kind == oneliner.Name && shell.MatchAny(strings.ToLower(token.Text), "*read*", "*open*", "*file*")
	})
	printsResult := cmd.Is("Rscript") || cmd.Language() == "node" && shell.ParseFlags(cmd.Args, "").Has("-p --print")
	for start := 0; start < len(s.Code); {
		end := start
		for s.At(end).Kind != oneliner.Break {
			end++
		}
		if found := s.statement(start, end, printsResult && end >= len(s.Code)-1); found != nil {
			return found
		}
		start = end + 1
	}
	return nil
}

// statement returns the secret that the tokens from start to end give away, and taints the names that they bind.
func (s *script) statement(start, end int, printsResult bool) *leak {
	const maxSources = 20
	for i, sources := start, 0; i < end && sources < maxSources; i++ {
		found, last := s.source(i)
		if found == nil {
			continue
		}
		sources++
		escapes, carried := s.follow(i, last)
		if !carried {
			continue
		}
		isPrinted := escapes || printsResult || s.printsBare(start, end)
		isSent := s.sending && escapes && s.isBody(start, i)
		if isSent || isPrinted && !s.sending {
			return found
		}
		if s.Is(start+1, "{") && s.Is(s.Close(start+1)+1, "=") && found.source == environment {
			for _, name := range s.Code[start+2 : s.Close(start+1)] { // const {A, B} = process.env
				s.tainted[name.Text] = variables(name.Text)
			}
			return nil
		}
		if s.bind(start, end, i, found) {
			i = start - 1 // a loop's body may use the name in the same statement
		}
	}
	return nil
}

// source returns the secret that the expression at token i yields, and the index of its last token.
func (s *script) source(i int) (*leak, int) {
	token := s.Code[i]
	isImport := s.Is(i-1, "import")
	isRead := s.Is(i-2, "open") || strings.HasPrefix(s.At(i-2).Text, "read") || s.Is(i+2, "open read_text read_bytes")
	switch {
	case token.Kind == oneliner.String:
		return s.opened(i), i
	case s.Is(i, "environ", "as"):
		s.tainted[s.At(i+2).Text] = &leak{source: environment}
	case s.Is(i, "environ ENV _ENV _SERVER getenv") && !isImport, s.Is(i, "env") && s.Is(i-2, "process Deno Bun"):
		return s.lookup(i, &leak{source: environment})
	case s.Is(i, "dotenv_values parsed") && !isImport && strings.Contains(s.cmd.Runs.Text, "dotenv"):
		return s.lookup(s.endOfCall(i), &leak{source: secretFile, name: ".env"})
	case s.Is(i, "get_password", "("):
		return &leak{source: tokenCommand, name: "keyring.get_password", single: true}, s.Close(i + 1)
	case s.Is(i, "get_key", "("):
		return variables(s.At(s.Close(i+1) - 1).Text), s.Close(i + 1)
	case token.Kind != oneliner.Name, s.paths[token.Text] && !isRead:
		return nil, i
	case s.Is(i, "stdin STDIN"):
		return s.guard.stdin(s.cmd), i
	case s.tainted[token.Text] != nil && !s.Is(i-1, ".") && !s.Is(i+1, "= in of"):
		whole := s.tainted[token.Text]
		byKey := s.Is(i+1, "[") && s.At(i+2).Kind == oneliner.String && isUpper(s.At(i+2).Text)
		byMember := s.Is(i+1, ".", "get") || s.Is(i+1, ".") && isUpper(s.At(i+2).Text)
		if byKey || byMember && whole.source == environment {
			return s.lookup(i, whole)
		}
		return whole, i
	}
	return nil, i
}

// lookup judges a use of a table of variables: one name in it, or all of it.
func (s *script) lookup(i int, whole *leak) (*leak, int) {
	if s.Is(i+1, ".", "get fetch") {
		i += 2
	}
	key := s.At(i + 2)
	switch {
	case s.Is(i+1, "[ ( {") && !s.Is(i+2, ")"):
		last := s.Close(i + 1)
		if s.isAssigned(last) {
			return nil, i
		}
		if key.Kind != oneliner.Name || strings.ToLower(key.Text) != key.Text {
			return variables(key.Text), last
		}
		// The name is in a variable, so go by where the code may get names from.
		if listsAll, named := s.names(); !listsAll {
			return named, last
		}
		return whole, last
	case s.Is(i+1, ".") && !s.Is(i+2, "items values copy to_h to_a inspect each map sort toObject"):
		return variables(key.Text), i + 2
	}
	return whole, i
}

// findNames reports whether the code lists every variable, and otherwise returns a secret one that it spells out.
func (s *script) findNames() (listsAll bool, named *leak) {
	listings := []string{"in os.environ", "sorted(os.environ", "keys %ENV", "keys(process.env", "in process.env"}
	if slices.ContainsFunc(listings, func(listing string) bool { return strings.Contains(s.cmd.Runs.Text, listing) }) {
		return true, nil
	}
	for _, token := range s.Code {
		if token.Kind == oneliner.String && isUpper(token.Text) && token.Text != "*" {
			named = cmp.Or(named, variables(token.Text))
		}
	}
	return false, named
}

// opened returns the secret file that the string at i names, if a call reads it.
func (s *script) opened(i int) *leak {
	const maxNesting = 4
	path := strings.TrimPrefix(s.Code[i].Text, "<")
	if strings.ContainsAny(path, " \n") || path == "" || !s.readsFiles {
		return nil
	}
	reads := s.Is(i-1, "= / read readlines foreach") || s.Is(i-2, "open") || s.Is(i-3, "open")
	for open, n := s.Code[i].Opener, 0; open >= 0 && n < maxNesting; open, n = s.Code[open].Opener, n+1 {
		if s.Is(open-1, "open") && s.OpensForWriting(open-1) {
			return nil
		}
		opens := s.Is(open-1, "open Path file foreach file_get_contents createReadStream")
		reads = reads || opens || strings.HasPrefix(s.At(open-1).Text, "read")
	}
	if !reads {
		return nil
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(s.guard.call.Home, rest)
	}
	if s.Is(i-1, "/ ,") && s.At(i-2).Kind == oneliner.String {
		path = filepath.Join(s.Code[i-2].Text, path)
	}
	return s.guard.file(cmp.Or(s.cmd.Path(shell.Word{Text: path}), path))
}

// follow goes outwards from an expression through the calls around it. It reports whether the value escapes, by being
// printed or sent, and whether it is at least carried on to the statement.
func (s *script) follow(first, last int) (escapes, carried bool) {
	const maxNesting = 16
	for range maxNesting {
		if s.isReduced(first, last) {
			return false, false
		}
		for s.Is(first-1, ".") && s.At(first-2).Kind == oneliner.Name {
			first -= 2
		}
		open := s.Code[first].Opener
		// A loop passes it on through its variable, and a function's body holds statements of its own.
		if s.Is(first-1, "in") || open < 0 || s.Is(open-1, ") >", "{") {
			return false, true
		}
		first = open
		last = s.Close(open)
		if !s.Is(open, "(") || s.At(open-1).Kind != oneliner.Name {
			continue
		}
		first--
		sends := s.sending && s.Is(first, "post put patch fetch urlopen Request request")
		if sends || !s.sending && s.IsPrint(first) {
			return true, true
		}
		if !s.Is(first, carriers) {
			break
		}
	}
	return false, false
}

// isReduced reports whether what surrounds an expression turns it into a length, a list of names or a yes or no.
func (s *script) isReduced(first, last int) bool {
	const reducers = `length size keys key exists is_file stat includes startswith startsWith count nil empty
		write_text name`
	for s.Is(first-1, ". %") {
		first--
		if s.Is(first, ".") {
			first = max(0, first-1)
		}
	}
	for ; s.Is(last+1, ".") && !s.Is(last+2, reducers); last = s.endOfCall(last + 2) {
		keepsName := s.Is(last+2, "split partition") && s.At(last+4).Text == "=" && s.Is(s.Close(last+3)+2, "0")
		if keepsName || s.Is(last+2, "slice substring substr") && s.isGlimpse(last+4) {
			return true
		}
	}
	isLoop := s.Is(first-1, "in") && (s.Is(first-3, "for") || s.Is(first-5, "for"))
	isIterated := isLoop || s.Is(first-2, "list sorted set tuple", "(") && s.Is(last+1, ")")
	iteratesNames := s.Is(last, "environ") || s.Is(first, "dotenv_values") && !s.Is(last-2, "items values")
	switch {
	case s.Is(first-1, "! not if typeof keys defined exists"), s.Is(first-1, "in") && !isLoop,
		s.Is(last+1, ". ? is and ! &"), s.Is(last+1, "=", "="), s.Is(last+1, "[") && s.isGlimpse(last+2):
		return true
	}
	return isIterated && iteratesNames
}

// isGlimpse reports whether the bounds at token i, such as ":4", "-4:" or "0, 4", keep too little to give a value away.
func (s *script) isGlimpse(i int) bool {
	const glimpse = 10
	if s.Is(i, "0") {
		i++
	}
	n, err := strconv.Atoi(s.At(i + 1).Text)
	isBound := s.Is(i, ": ,") || s.Is(i, "-") && s.Is(i+2, ": )")
	return isBound && err == nil && n <= glimpse
}

// bind taints the names to which a statement gives the secret at token at, and reports whether any is new.
func (s *script) bind(start, end, at int, found *leak) (changed bool) {
	if s.Is(start+1, ".", "read read_file") && at > start+2 { // a parser that loads the file
		s.tainted[s.At(start).Text] = found
	}
	isWholeValue := (at == start+2 || s.Is(at-2, "Path")) && end-at <= 2
	if s.Code[at].Kind == oneliner.String && s.Is(start+1, "=") && isWholeValue {
		s.paths[s.Code[start].Text] = true
	}
	for i := start; i < end; i++ {
		isAssigned := s.isAssigned(i) && s.Code[i].Opener == s.Code[start].Opener
		receives := i < at && (isAssigned || s.Is(i+1, "in"))
		isFree := s.Code[i].Kind == oneliner.Name && s.tainted[s.Code[i].Text] == nil
		if isFree && (receives || s.isParameter(i)) {
			s.tainted[s.Code[i].Text] = found
			changed = true
		}
	}
	return changed
}

// isParameter reports whether the name at i is given its values by a loop, a callback or an open.
func (s *script) isParameter(i int) bool {
	inLoop := s.Is(i+1, "of") || s.Is(i+1, "]", "of")
	inArrow := s.Is(i+1, "=", ">") || s.Is(i+1, ")", "=", ">") || s.Is(i+1, "]", ")", "=", ">")
	inCallback := inArrow || s.Is(i-1, "| ,") && s.Is(i+1, "|")        // also Ruby's { |line| ... }
	isHandle := s.Is(i-1, "as") || s.Is(i-2, "open") && s.Is(i+1, ",") // also Perl's open(F, ...)
	return inLoop || inCallback || isHandle
}

func (s *script) isAssigned(i int) bool { return s.Is(i+1, "=") && !s.Is(i+2, "=") }

// endOfCall returns the last token of the name at i and of its arguments, if it has any.
func (s *script) endOfCall(i int) int {
	if s.Is(i+1, "(") {
		return s.Close(i + 1)
	}
	return i
}

// isBody reports whether token i is in a request's body, and not among its credentials.
func (s *script) isBody(start, i int) bool {
	for i--; i > start && !s.Is(i, "headers auth cert key verify"); i-- {
		if s.Is(i, "data body files json content") {
			return true
		}
	}
	return false
}

// printsBare reports whether the statement prints without brackets, as Ruby does, or passes print as a callback.
func (s *script) printsBare(start, end int) bool {
	for i := start; i < end; i++ {
		passesStdout := s.Is(i, "stdout", ")") && s.Is(i-2, "sys process")
		if passesStdout || s.IsPrint(i) && !s.Is(i+1, "(") {
			return true
		}
	}
	return false
}
