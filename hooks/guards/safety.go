package guards

import "playbook/hooks"

func safety() []hooks.Guard { return nil }
