// Package writes observes what a job publishes, saves and expects to find.
package writes

// Facts are what one job writes outside its runner.
type Facts struct{}
