package cli

import "errors"

// onceFlag is a string flag that refuses a second value, where a plain one would drop the first without a word.
type onceFlag struct {
	value *string
	given bool
}

func once(value *string) *onceFlag { return &onceFlag{value: value} }

func (f *onceFlag) String() string { return *f.value }

func (f *onceFlag) Type() string { return "string" }

func (f *onceFlag) Set(value string) error {
	if f.given && value != *f.value {
		return errors.New("it can be given only once")
	}
	f.given = true
	*f.value = value
	return nil
}
