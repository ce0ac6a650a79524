package runner

import (
	"slices"
	"testing"
	"time"
)

func TestTheTablesAgree(t *testing.T) {
	for _, label := range Current {
		if m := Describe([]string{label}); m.OS == "" || m.Arch == "" || (m.OS == Linux) != (UbuntuRelease([]string{label}) != "") {
			t.Errorf("%s is %v, with the Ubuntu release %q", label, m, UbuntuRelease([]string{label}))
		}
	}
	for label, retired := range Retired {
		if slices.Contains(Current, label) || !slices.Contains(Lasting, retired.Successor) {
			t.Errorf("%s must be out of service, and %s in it", label, retired.Successor)
		}
		if was, now := Describe([]string{label}), Describe([]string{retired.Successor}); was != now {
			t.Errorf("%s is %v, but its successor is %v", label, was, now)
		}
		if _, err := time.Parse(time.DateOnly, retired.Date); err != nil && retired.Date != "" {
			t.Errorf("%s: %v", label, err)
		}
	}
}

func TestALabelThatEndsIsInServiceAndNotAdvised(t *testing.T) {
	for label, end := range Ending {
		if !slices.Contains(Current, label) || slices.Contains(Lasting, label) || !slices.Contains(Lasting, end.Successor) {
			t.Errorf("%s must be in service, and only %s be advised", label, end.Successor)
		}
		if end.Date <= AsOf {
			t.Errorf("%s ended on %s, and belongs in Retired", label, end.Date)
		}
	}
}

func TestAnOldTableDoesNotSayWhatLatestMeans(t *testing.T) {
	checked, err := time.Parse(time.DateOnly, AsOf)
	if err != nil {
		t.Fatal(err)
	}
	for label, moves := range map[string]bool{
		"ubuntu-latest": true, "macOS-latest-large": true, "ubuntu-slim": true, "ubuntu-24.04": false, "own-latest": false,
	} {
		if MayHaveMoved(label, checked.AddDate(0, 5, 0)) || MayHaveMoved(label, checked.AddDate(0, 7, 0)) != moves {
			t.Errorf("%s must be in doubt only after six months, and only if it moves (%v)", label, moves)
		}
	}
}
