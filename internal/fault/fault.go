// Package fault is the error that users see: what happened, where, and what to do.
package fault

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Error is a failure with its place and its way out. Line and Column count from 1; zero means unknown.
type Error struct {
	File         string
	Line, Column int
	Err          error
	Hint         string
}

// New formats a failure as fmt.Errorf does.
func New(format string, args ...any) *Error {
	return &Error{Err: fmt.Errorf(format, args...)}
}

// From returns the Error inside err, or wraps err in a new one.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Err: err}
}

// In names the file.
func (e *Error) In(file string) *Error {
	e.File = file
	return e
}

// At names the place in the file.
func (e *Error) At(line, column int) *Error {
	e.Line = line
	e.Column = column
	return e
}

// AtOffset names the place of a byte offset in text.
func (e *Error) AtOffset(text []byte, offset int) *Error {
	before := text[:min(max(offset, 0), len(text))]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return e.At(bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[lineStart:])+1)
}

// Try names the way out, as one or more sentences.
func (e *Error) Try(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	place := e.File
	for _, number := range []int{e.Line, e.Column} {
		if number > 0 {
			place += fmt.Sprintf(":%d", number)
		}
	}
	if place == "" {
		return e.Err.Error()
	}
	return place + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }
