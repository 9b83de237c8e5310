package cli

import (
	"errors"
	"testing"
)

func TestTheLastSinceWins(t *testing.T) {
	var since sinceFlag
	if err := errors.Join(since.Set("7d"), since.Set("all")); err != nil || !since.time.IsZero() {
		t.Errorf("since %v, %v", since.time, err)
	}
}
