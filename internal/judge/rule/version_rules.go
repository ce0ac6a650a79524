package rule

// versionRules find a job that runs another version than it names.
var versionRules = []*Rule{versionIgnored, supportUntested}
