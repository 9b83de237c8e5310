//go:build linux || darwin

package apply

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes gives a file the extended attributes of another, and no others. On Linux the ACL is one of them.
func copyAttributes(from, to string) error {
	wanted, err := attributeNames(from)
	if err != nil {
		return err
	}
	inherited, err := attributeNames(to)
	if err != nil {
		return err
	}
	for _, name := range inherited {
		if !slices.Contains(wanted, name) {
			err = errors.Join(err, unix.Removexattr(to, name))
		}
	}
	for _, name := range wanted {
		err = errors.Join(err, copyAttribute(from, to, name))
	}
	return err
}

func copyAttribute(from, to, name string) error {
	value, err := readSized(func(buffer []byte) (int, error) { return unix.Getxattr(from, name, buffer) })
	if err != nil {
		return err
	}
	// A security label that is already right may be one that the user has no right to set.
	present, err := readSized(func(buffer []byte) (int, error) { return unix.Getxattr(to, name, buffer) })
	if err == nil && bytes.Equal(present, value) {
		return nil
	}
	return unix.Setxattr(to, name, value, 0)
}

func attributeNames(path string) ([]string, error) {
	list, err := readSized(func(buffer []byte) (int, error) { return unix.Listxattr(path, buffer) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 }), err
}

// readSized makes a system call that, given no buffer, says how large a one it needs.
func readSized(read func(buffer []byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	size, err = read(buffer)
	if err != nil {
		return nil, err
	}
	return buffer[:size], nil
}
