package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/version"
	"github.com/matrixvet/matrixvet/internal/observe/libraries"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// rangeGroup is the same for the requests that only a library's version tells apart.
type rangeGroup struct {
	at                     source.Span
	library, key, operator string
	// tools is the versions of the job's tools, which may rule out a newer library.
	tools string
	// numbers is how many the version has. 5 beside 5.1 stands for the newest 5.x on purpose.
	numbers int
}

type rangeRequest struct {
	libraries.Request
	leg   *plan.Leg
	group rangeGroup
	floor version.Version
}

// Beyond this many versions of a library, further ones show nothing new.
const maxRangeVersions = 32

// wideRanges reports a range that also admits a later version, which another leg of the job asks for.
func (p *pass) wideRanges(job *plan.Job) {
	requests := rangeRequests(job)
	floors := map[rangeGroup][]version.Version{}
	for _, r := range requests {
		isKnown := slices.ContainsFunc(floors[r.group], func(v version.Version) bool { return v.Text == r.floor.Text })
		if !isKnown && len(floors[r.group]) < maxRangeVersions {
			floors[r.group] = append(floors[r.group], r.floor)
		}
	}
	for _, r := range requests {
		admitted := slices.DeleteFunc(slices.Clone(floors[r.group]), func(v version.Version) bool {
			return v.Compare(r.floor) <= 0 || !r.Admits(v.Text)
		})
		if len(admitted) > 0 {
			p.report(job, wideRangeFinding(r, slices.MaxFunc(admitted, version.Version.Compare)), r.leg)
		}
	}
}

func rangeRequests(job *plan.Job) (requests []rangeRequest) {
	for _, top := range job.Legs {
		for leg := range top.All() {
			for _, request := range leg.Packages.Requests {
				operator, written, hasFloor := request.Floor()
				floor, isVersion := version.Parse(written)
				if !hasFloor || !isVersion || top.Combination.Uncertain {
					continue
				}
				group := rangeGroup{request.At, request.Name, request.Range.Key(), operator, "", len(floor.Numbers)}
				for _, use := range leg.Tools.Uses {
					group.tools += use.Asked.String() + " "
				}
				requests = append(requests, rangeRequest{request, leg, group, floor})
			}
		}
	}
	return requests
}

func wideRangeFinding(r rangeRequest, later version.Version) Finding {
	key := r.group.key
	f := Finding{
		Span: r.At, Value: r.leg.Job.ID + " " + key + " " + r.Name, variant: key, standsAlone: true,
		Severity: Error,
		Message:  fmt.Sprintf("%s also admits %s, a later value of matrix.%s", quote(r.Written.String()), later.Text, key),
		Effect:   fmt.Sprintf("the installer takes the newest version in a range, so %s is not tested", r.floor.Text),
		Advice:   fmt.Sprintf("ask for %s", quote(r.Exactly(r.floor.Text))),
	}
	// The operator is what must change, and it may be written in the matrix.
	if operator := r.Range.SpanAt(0, r.Range.Len()); operator.File != nil && r.Range.Slice(0, 1).Key() != "" {
		f.Span, f.Related = operator, []Related{{"the library is installed", r.At}}
	} else {
		f.Advice = strings.Replace(f.Advice, r.floor.Text, "${{ matrix."+key+" }}", 1)
	}
	return f
}
