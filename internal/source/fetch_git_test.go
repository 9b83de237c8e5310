package source

import (
	"fmt"
	"io"
	"testing"
)

func TestGitsMessagesKeepLettersAndLoseControls(t *testing.T) {
	output := &gitOutput{heard: func() {}}
	fmt.Fprint(output, "fatal: 日本\x1b[2J\u009b\x9b is gone\n")
	if got, want := output.failure(io.EOF).Error(), "日本[2J\ufffd is gone"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
