package rule

// beyondRules find what a matrix breaks outside its own job.
var beyondRules = []*Rule{requiredCheck, gateOpen, sharedOutput, sharedTag, sharedCache, shardGap, missingTarget}
