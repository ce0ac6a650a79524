package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

type hop struct {
	What string `json:"what"`
	File string `json:"file"`
	Line int    `json:"line"`
}

var routeEnds = map[images.Route]string{
	images.Declared:  "started by the runner",
	images.Commented: "named by a comment",
	images.Node:      "pulled by kind",
	images.Pulled:    "pulled",
	images.Handed:    "given to a program that cannot be read",
	images.Inferred:  "inferred from this template",
}

// route lists an image's way: where its value is written, the variables that carry
// it, the calls that lead to the pull, and the pull.
func route(image *plan.Image) []hop {
	var hops []hop
	add := func(what string, at source.Span) {
		if at.File != nil {
			hops = append(hops, hop{what, at.File.Name, at.Line()})
		}
	}
	// The links run backwards, so the list is built from its end.
	add(routeEnds[image.Route], image.At)
	start, _ := image.TagRange()
	part, found := plan.Blame(image.Ref, 0, image.Ref.Len())
	if tag, ok := plan.Blame(image.Ref, start, image.Ref.Len()); ok && (tag.Key != "" || part.Key == "") {
		part = tag
	}
	written := image.Ref.String()[part.Start:part.End]
	if found && part.Key == "" {
		add("uses "+written+", written here", part.At)
	}
	for frame := image.Stack; frame != nil; frame = frame.Caller {
		add("runs "+frame.Kind+" "+frame.Name, frame.At)
	}
	for caller := image.Leg.Job.Caller; caller != nil; caller = caller.Job.Caller {
		add("calls "+caller.Job.Calls(), caller.Job.Node.Get("uses").Span)
	}
	for via := part.Via; via != nil; via = via.Previous {
		add("through "+via.Kind+" "+via.Name, via.At)
	}
	if root := image.Leg.Root(); part.Key != "" {
		add(fmt.Sprintf("matrix.%s gives %s", part.Key, written), part.At)
	} else if root.Job.Matrix != nil {
		// The value may have picked the image from a table or a set of files.
		add("the matrix gives the job "+root.Name, root.Job.Matrix.Key.Span)
	}
	slices.Reverse(hops)
	return hops
}

func explainImages(w io.Writer, l listing) {
	seen := map[string]bool{}
	for _, leg := range l.legs {
		for _, image := range distinctImages(leg) {
			if seen[image.Ref.String()] {
				continue
			}
			seen[image.Ref.String()] = true
			fmt.Fprintf(w, "\n  %s\n", safe.Line(image.Ref.String()))
			var rows [][]string
			for _, h := range route(image) {
				rows = append(rows, []string{fmt.Sprintf("%s:%d", h.File, h.Line), h.What})
			}
			table(w, "    ", rows)
		}
	}
}
