package rule

// matrixRules find matrices that are valid and do not do what they say.
var matrixRules = []*Rule{
	strayPunctuation, lossyNumber, duplicateValue, undefinedKey, unsetKey, unusedAxis, unusedKey, valueIgnored, failureHidden, unlistedFolder,
	deadExclude, strayInclude, overwrittenInclude, deadCondition, constantCondition,
	unexpandedReference,
	runnerLabel, containerOS, artifactName, sharedConcurrency,
}
