//go:build unix

package ledger

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// lock locks the folder itself, because a lock file would show in git status. It gives up rather than hold the agent.
func lock(dir *os.Root) (unlock func(), err error) {
	handle, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	deadline := time.Now().Add(2 * time.Second)
	for time.Now().Before(deadline) {
		err := syscall.Flock(int(handle.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		// Any other error is from a file system that has no locks, which still appends whole lines.
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return func() { _ = handle.Close() }, nil
		}
		time.Sleep(time.Millisecond)
	}
	return nil, errors.Join(errors.New("the ledger stayed locked"), handle.Close())
}
