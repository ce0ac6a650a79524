package compare

import (
	"regexp"
	"strings"
)

// seriesInText matches up to the minor version, or a major version that has none.
var seriesInText = regexp.MustCompile(`^.*?\d+\.\d+|^\d+\b`)

// seriesOf parts a value such as kindest/node:v1.33.1 into "kindest/node:" and "1.33". Either may be "".
func seriesOf(text string) (image, series string) {
	text = plain(text)
	colon := strings.LastIndexByte(text, ':')
	return text[:colon+1], seriesInText.FindString(strings.TrimLeft(text[colon+1:], "v~"))
}

// inSeries reports whether next has the minor version of text, or its major one if it names no minor.
func inSeries(text, next string) bool {
	image, series := seriesOf(text)
	nextImage, nextSeries := seriesOf(next)
	// A value that takes in another word may have merged with its neighbour.
	if len(strings.Fields(next)) > len(strings.Fields(text)) || image != "" && nextImage != "" && image != nextImage {
		return false
	}
	return series != "" && strings.HasPrefix(nextSeries+".", series+".")
}

// keepsSeries reports whether the job only moved on to another patch, or another spelling, of a value.
func (r *run) keepsSeries(v Value) bool {
	if r.successor == nil {
		return false
	}
	next, _ := r.successor.get(v.Key)
	return next != v.Text && inSeries(v.Text, next)
}

// arrivals are the series of the values that only the present jobs have. One of them
// takes an earlier patch's place, whichever job it is in.
type arrivals struct {
	series coverage
	// subjects are those that any present job has.
	subjects map[string]bool
}

const anySubject = "*"

func arrivalsOf(now, before coverage) arrivals {
	a := arrivals{coverage{}, map[string]bool{}}
	for t := range now {
		a.subjects[t.subject] = true
		image, series := seriesOf(t.value)
		if series != "" && !before[t] && !strings.Contains(t.value, " ") {
			for _, subject := range []string{t.subject, anySubject} {
				a.series[tested{subject, series, t.system}], a.series[tested{subject, image + series, t.system}] = true, true
			}
		}
	}
	return a
}

// replace reports whether a new value is of the same series. Where no job has the key any more, it may be under any key.
func (a arrivals) replace(t tested) bool {
	image, series := seriesOf(t.value)
	if !a.subjects[t.subject] && strings.Contains(series, ".") {
		t.subject = anySubject
	}
	return series != "" && a.series[tested{t.subject, image + series, t.system}]
}
