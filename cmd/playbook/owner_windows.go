package main

import "os"

func (*app) actAsOwner() error { return nil }

func programPath() (string, error) { return os.Executable() }
