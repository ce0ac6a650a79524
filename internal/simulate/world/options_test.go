package world

import "testing"

func TestNamesHoldOnlyWholeWords(t *testing.T) {
	const names Names = "--shard-id --shard\n\tgo golang"
	for word, want := range map[string]bool{
		"--shard-id": true, "--shard": true, "go": true, "golang": true,
		"": false, " ": false, "shard": false, "-id": false, "lang": false, "go golang": false,
	} {
		if names.Has(word) != want {
			t.Errorf("Has(%q) is %t", word, !want)
		}
	}
}
