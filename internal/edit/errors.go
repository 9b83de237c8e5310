package edit

import "playbook/internal/fault"

func tooDeep() *fault.Error {
	return fault.New("nested deeper than the limit of %d levels", MaxDepth).Try("Flatten the value.")
}

func wrongType(key Key, is, needed string) *fault.Error {
	name := "the top level"
	if len(key) > 0 {
		name = dottedKey(key)
	}
	return fault.New("%s is %s, where %s is needed", name, is, needed).Try("Make it %s, or remove it.", needed)
}

func duplicateKey(key Key) *fault.Error {
	return fault.New("duplicate key %s", dottedKey(key)).Try("Merge the two, or remove one.")
}

func nothingToSetAside(key Key) error {
	return fault.New("there is no %s to replace", dottedKey(key))
}

func unsafeEdit(cause error) error {
	return fault.New("the edit would damage the file: %s", fault.From(cause).Err).Try("Make this change by hand.")
}
