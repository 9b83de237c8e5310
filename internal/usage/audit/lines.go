package audit

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

const (
	maxStringBytes = 1 << 10
	maxLineBytes   = 4 << 20 // after its strings are shortened
)

// eachLine visits the lines of a JSONL stream in bounded memory. Nearly all of a long line is a few long strings, so
// each is cut to its start and a checksum of the rest: the JSON stays valid, and equal strings stay equal.
// A line that is still too long is counted and dropped.
func eachLine(in *bufio.Reader, visit func(line []byte)) (dropped int, err error) {
	var s shortener
	for {
		chunk, err := in.ReadSlice('\n')
		s.write(chunk)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(s.line) > maxLineBytes {
			dropped++
		} else if len(s.line) > 0 {
			visit(s.line)
		}
		if errors.Is(err, io.EOF) {
			return dropped, nil
		}
		if err != nil {
			return dropped, err
		}
		s = shortener{line: s.line[:0]}
	}
}

// shortener gathers a line from its chunks, and cuts the JSON strings in it as they pass.
type shortener struct {
	line     []byte
	inString bool
	escaped  bool   // the last chunk ended on a backslash that escapes the next byte
	length   int    // of the current string
	checksum uint32 // of what was cut from it
}

func (s *shortener) write(chunk []byte) {
	for len(chunk) > 0 && len(s.line) <= maxLineBytes {
		if s.inString {
			chunk = s.writeString(chunk)
			continue
		}
		quote := bytes.IndexByte(chunk, '"')
		if quote < 0 {
			s.line = append(s.line, chunk...)
			return
		}
		s.line = append(s.line, chunk[:quote+1]...)
		chunk = chunk[quote+1:]
		*s = shortener{line: s.line, inString: true}
	}
}

// writeString takes the current string from the start of chunk, and returns what follows it.
func (s *shortener) writeString(chunk []byte) []byte {
	end := s.closingQuote(chunk)
	kept := min(end, max(maxStringBytes-s.length, 0))
	s.line = append(s.line, chunk[:kept]...)
	if kept < end {
		s.checksum = crc32.Update(s.checksum, crc32.IEEETable, chunk[kept:end])
	}
	s.length += end
	if end == len(chunk) {
		return nil
	}
	if s.length > maxStringBytes {
		// The cut may have split an escape, of which \uXXXX is the longest.
		tail := len(s.line) - len(`\uXXX`)
		if backslash := bytes.IndexByte(s.line[tail:], '\\'); backslash >= 0 {
			s.line = bytes.TrimRight(s.line[:tail+backslash], `\`)
		}
		s.line = fmt.Appendf(s.line, "…%x", s.checksum)
	}
	s.line = append(s.line, '"')
	s.inString = false
	return chunk[end+1:]
}

// closingQuote is the index at which the current string ends, or len(chunk).
func (s *shortener) closingQuote(chunk []byte) int {
	from := 0
	if s.escaped {
		from = 1
		s.escaped = false
	}
	for {
		quote := bytes.IndexByte(chunk[from:], '"')
		if quote < 0 {
			s.escaped = endsInEscape(chunk[from:])
			return len(chunk)
		}
		if !endsInEscape(chunk[from : from+quote]) {
			return from + quote
		}
		from += quote + 1
	}
}

// endsInEscape reports whether text ends in an odd number of backslashes.
func endsInEscape(text []byte) bool {
	backslashes := len(text) - len(bytes.TrimRight(text, `\`))
	return backslashes%2 == 1
}
