package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// ifGiven returns nil for a flag that is not on the command line.
func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}

// onceFlag is a string flag that refuses a second value, where a plain one would drop the first without a word.
type onceFlag struct {
	value *string
	given bool
}

func once(value *string) *onceFlag { return &onceFlag{value: value} }

func (*onceFlag) Type() string     { return "string" }
func (f *onceFlag) String() string { return *f.value }

func (f *onceFlag) Set(value string) error {
	if f.given && value != *f.value {
		return errors.New("it can be given only once")
	}
	f.given = true
	*f.value = value
	return nil
}

const sinceUsage = "count from a time ago (36h, 7d, 2w), a date (2027-01-31), an RFC 3339 time, or all"

// sinceFlag is the start of a period. The zero time means all.
type sinceFlag struct{ time time.Time }

func (*sinceFlag) Type() string   { return "TIME" }
func (*sinceFlag) String() string { return "" }

func (f *sinceFlag) Set(text string) error {
	var ago spanFlag
	if ago.Set(text) == nil {
		f.time = time.Now().Add(-time.Duration(ago)).Truncate(time.Second)
		return nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			f.time = at
			return nil
		}
	}
	if text == "all" {
		f.time = time.Time{}
		return nil
	}
	return errors.New("write a time ago such as 7d, a date such as 2027-01-31, or all")
}

func sincePhrase(since time.Time) string {
	if since.IsZero() {
		return ""
	}
	return " since " + since.Local().Format("2006-01-02 15:04")
}

// spanFlag is a positive length of time, which may be in days or weeks.
type spanFlag time.Duration

func (*spanFlag) Type() string   { return "DURATION" }
func (*spanFlag) String() string { return "" }

func (f *spanFlag) Set(text string) error {
	for unit, hours := range map[string]float64{"d": 24, "w": 7 * 24} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			if count, err := strconv.ParseFloat(number, 64); err == nil {
				text = strconv.FormatFloat(count*hours, 'f', -1, 64) + "h"
			}
		}
	}
	span, err := time.ParseDuration(text)
	if err != nil || span <= 0 {
		return errors.New("write a length of time such as 15m, 2h or 1d")
	}
	*f = spanFlag(span)
	return nil
}
