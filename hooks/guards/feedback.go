package guards

import "playbook/hooks"

func feedback() []hooks.Guard { return nil }
