package limit

// ToxEnvironments bounds what the braces in a list of tox environments expand to.
var ToxEnvironments = declare("environments of tox", 2000, "environments")
