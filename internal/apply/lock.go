package apply

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

const lockPatience = 2 * time.Minute

// Lock makes runs exclude each other. It locks the home folder or the project itself, so it leaves no file,
// and it also covers two installs that share a harness. It calls waiting if another run takes long.
func Lock(dir string, waiting func()) (unlock func(), err error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(filepath.Join(os.TempDir(), "playbook-"+fsutil.Hash([]byte(dir))+".lock"))
	}
	locked, err := lock.TryLock()
	if err == nil && !locked {
		defer time.AfterFunc(time.Second, waiting).Stop()
		ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
		defer cancel()
		locked, err = lock.TryLockContext(ctx, 5*time.Millisecond)
		if !locked && ctx.Err() != nil {
			return nil, fault.New("another playbook has been running for %s", lockPatience).
				Try("Let it finish, or end it.")
		}
	}
	if err != nil {
		return nil, fsutil.Failure(dir, "open", err)
	}
	return func() { _ = lock.Unlock() }, nil
}
