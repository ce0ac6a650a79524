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
		if slices.Contains(Current, label) || !slices.Contains(Current, retired.Successor) {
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
