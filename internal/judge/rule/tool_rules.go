package rule

// toolRules ask whether a tool version can be had.
var toolRules []*Rule
