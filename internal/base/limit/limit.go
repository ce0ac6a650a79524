// Package limit states every bound on input, in a file for each subject.
// docs/hosts.md lists those that users meet most.
package limit

import "fmt"

// Limit is one bound. As an error, it says that input went past it.
type Limit struct {
	Name string
	Max  int
	Unit string
}

func (l *Limit) Error() string {
	return fmt.Sprintf("past the limit on %s (%d %s)", l.Name, l.Max, l.Unit)
}

// All lists the limits in no particular order.
var All []*Limit

func declare(name string, most int, unit string) *Limit {
	l := &Limit{name, most, unit}
	All = append(All, l)
	return l
}
