package fsutil

import (
	"runtime"
	"sync"
)

// InShares divides the indexes below count among the processors, for reading many paths.
// A few stay in the caller's goroutine.
// On two idle processors, a no-op sync of 500 skills takes about 1.2 times as long without this.
func InShares(count int, work func(from, to int)) {
	const worthAThread = 64
	shares := min(runtime.GOMAXPROCS(0), count/worthAThread+1)
	var group sync.WaitGroup
	for share := 1; share < shares; share++ {
		group.Go(func() { work(count*share/shares, count*(share+1)/shares) })
	}
	work(0, count/shares)
	group.Wait()
}
