package secrets

import (
	"strconv"

	"playbook/hooks/shell"
	"playbook/hooks/shell/oneliner"
)

// follow goes outwards from an expression through the calls around it, and reports whether its value survives and is printed.
func (s *script) follow(first, last int) (printed, carried bool) {
	const maxNesting = 16
	for range maxNesting {
		if s.isReduced(first, last) {
			return false, false
		}
		for s.Is(first-1, ".") && s.At(first-2).Kind == oneliner.Name {
			first -= 2
		}
		if s.Is(first-1, "in") { // a loop passes it on through its variable
			return false, true
		}
		open := s.Code[first].Opener
		if open < 0 || s.Is(open, "{") && s.Is(open-1, ")", ">") {
			return printed, true
		}
		first, last = open, s.Close(open)
		if !s.Is(open, "(") || s.At(open-1).Kind != oneliner.Name {
			continue
		}
		if first--; !s.sending && s.IsPrint(first) || s.sending && s.Is(first, "post", "put", "patch", "fetch", "urlopen", "Request", "request") {
			return true, true
		}
		if !shell.Among(s.Code[first].Text, carriers) {
			return false, false
		}
	}
	return false, false
}

// isReduced reports whether what surrounds an expression turns it into a length, a list of names or a yes or no.
func (s *script) isReduced(first, last int) bool {
	for s.Is(first-1, ".", "%") && first >= 1 {
		if first--; s.Is(first, ".") {
			first = max(0, first-1)
		}
	}
	for s.Is(last+1, ".") && !s.Is(last+2, "length", "size", "keys", "key", "exists", "is_file", "stat", "includes", "startswith", "startsWith", "count", "nil", "empty", "write_text", "name") {
		if s.Is(last+2, "slice", "substring", "substr") && s.isGlimpse(last+4) {
			return true
		}
		if s.Is(last+2, "split", "partition") && s.At(last+4).Text == "=" && s.Is(s.Close(last+3)+2, "0") {
			return true
		}
		if last += 2; s.Is(last+1, "(") {
			last = s.Close(last + 1)
		}
	}
	isLoop := s.Is(first-1, "in") && (s.Is(first-3, "for") || s.Is(first-5, "for"))
	iterated := isLoop || s.Is(first-1, "(") && s.Is(first-2, "list", "sorted", "set", "tuple") && s.Is(last+1, ")")
	if iterated && (s.Is(last, "environ") || s.Is(first, "dotenv_values") && !s.Is(last-2, "items", "values")) { // iterating gives the names
		return true
	}
	return s.Is(last+1, ".", "?", "is", "and", "!", "&") || s.Is(last+1, "=") && s.Is(last+2, "=") || s.Is(last+1, "[") && s.isGlimpse(last+2) ||
		s.Is(first-1, "!", "not", "if", "typeof", "keys", "defined", "exists") || s.Is(first-1, "in") && !isLoop
}

// isGlimpse reports whether the bounds at token i, such as ":4", "-4:" or "0, 4", keep too little to give a value away.
func (s *script) isGlimpse(i int) bool {
	const glimpse = 10
	if s.Is(i, "0") {
		i++
	}
	n, err := strconv.Atoi(s.At(i + 1).Text)
	return err == nil && n <= glimpse && (s.Is(i, ":", ",") || s.Is(i, "-") && s.Is(i+2, ":", ")"))
}

// bind taints the names that a statement assigns or loops over, and reports whether any is new.
func (s *script) bind(start, end, at int, found *leak) (changed bool) {
	for i := start; i < end; i++ {
		isTarget := s.Is(i+1, "=") && !s.Is(i+2, "=") && i < at && s.Code[i].Opener == s.Code[start].Opener || // x = ...
			s.Is(i+1, "in") && i < at || s.Is(i+1, "]") && s.Is(i+2, "of") || s.Is(i+1, "of") || // for k, v in ...
			s.Is(i-1, "as") || s.Is(i+1, "=") && s.Is(i+2, ">") || s.Is(i+1, ")") && s.Is(i+2, "=") && s.Is(i+3, ">") ||
			s.Is(i+1, "]") && s.Is(i+2, ")") && s.Is(i+3, "=") && s.Is(i+4, ">") ||
			s.Is(i+1, "|") && s.Is(i-1, "|", ",") || // Ruby's { |line| ... }
			s.Is(i-2, "open") && s.Is(i+1, ",") // Perl's open(F, ...)
		if name := s.Code[i].Text; isTarget && s.Code[i].Kind == oneliner.Name && s.tainted[name] == nil {
			s.tainted[name], changed = found, true
		}
	}
	return changed
}
