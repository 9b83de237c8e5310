//go:build !unix

package ledger

import "os"

// lock does nothing where a folder cannot be locked. Appends stay whole, but one that meets a trim may be lost.
func lock(*os.Root) (unlock func(), err error) { return func() {}, nil }
