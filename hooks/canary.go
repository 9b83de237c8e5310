package hooks

// CanarySession is the session id of the calls with which doctor tries an installed guard entry.
const CanarySession = "playbook-canary"

// CanaryCommand is the harmless command in such a call.
const CanaryCommand = "echo " + CanarySession
