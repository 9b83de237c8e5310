package fsutil

// ReadSmall returns nil: Windows cannot open a file and refuse a link in one call.
func ReadSmall(string, []byte) []byte { return nil }
