package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/lifecycle"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// CoverageFormats lists the forms of the command coverage. lists is nil offline.
var CoverageFormats = map[string]func(io.Writer, *coverage.Table, lifecycle.Lists){
	"text": coverageText, "markdown": coverageMarkdown, "json": coverageJSON,
}

const screenWidth = 80

var (
	markWords = map[coverage.Mark]string{
		coverage.Untested: "-", coverage.Unsure: "?", coverage.MayFail: "may fail", coverage.Scheduled: "schedule", coverage.Tested: "yes",
	}
	markMeanings = map[coverage.Mark]string{
		coverage.Unsure:    `"?" means that it could not be worked out, or that an alias may stand for it.`,
		coverage.MayFail:   `"may fail" means that it is tested only with continue-on-error.`,
		coverage.Scheduled: `"schedule" means that only a scheduled run tests it.`,
	}
)

const noGrid = "No job was found that tests under a version of a known language, and no manifest promises one."

// platformNames gives the processor only where it is not the system's usual one, or where the system has several.
func platformNames(platforms []coverage.Platform) (names []string) {
	for _, p := range platforms {
		several := slices.ContainsFunc(platforms, func(other coverage.Platform) bool { return other != p && other.OS == p.OS })
		name := p.OS
		if name == "" {
			name = "other"
		}
		if several || !p.IsUsual() {
			name = strings.TrimSpace(name + " " + p.Processor())
		}
		names = append(names, name)
	}
	return names
}

// gridCells returns a grid's heading and rows. It leaves out a column that would be empty.
func gridCells(g coverage.Grid) [][]string {
	promised := slices.ContainsFunc(g.Rows, func(r coverage.Row) bool { return r.Promises != nil })
	dated := slices.ContainsFunc(g.Rows, func(r coverage.Row) bool { return r.Life != lifecycle.Unknown })
	line := func(name string, marks []string, promise, life string) []string {
		cells := append([]string{name}, marks...)
		if promised {
			cells = append(cells, promise)
		}
		if dated {
			cells = append(cells, life)
		}
		return cells
	}
	heading := platformNames(g.Platforms)
	if heading == nil {
		heading = []string{"tested"}
	}
	cells := [][]string{line(g.Language.Title, heading, "promised", "support")}
	for _, rows := range alike(g.Rows) {
		first, last := rows[0], rows[len(rows)-1]
		name, life := first.Series, lifeOf(first)
		if len(rows) > 1 {
			name, life = first.Series+" to "+last.Series, strings.TrimSuffix(string(first.Life), string(lifecycle.Unknown))
		}
		promise := "-"
		if first.Promises != nil {
			promise = "yes"
		}
		cells = append(cells, line(name, wordsOf(first), promise, life))
	}
	for _, row := range g.Aliases {
		cells = append(cells, line(shorten(row.Series, 20), wordsOf(row), "", ""))
	}
	return cells
}

func wordsOf(row coverage.Row) (words []string) {
	for _, mark := range row.Marks {
		words = append(words, markWords[mark])
	}
	switch {
	case words != nil:
		return words
	case row.Doubtful:
		return []string{markWords[coverage.Unsure]}
	}
	return []string{markWords[coverage.Untested]}
}

// alike puts three or more untested series together, if they differ only in their dates and none is supported.
func alike(rows []coverage.Row) (groups [][]coverage.Row) {
	const fewest = 3
	joins := func(a, b coverage.Row) bool {
		return a.Best() <= coverage.Unsure && a.Life != lifecycle.Supported &&
			a.Life == b.Life && slices.Equal(a.Marks, b.Marks) && (a.Promises == nil) == (b.Promises == nil)
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && joins(rows[0], rows[n]) {
			n++
		}
		if n < fewest {
			n = 1
		}
		groups, rows = append(groups, rows[:n]), rows[n:]
	}
	return groups
}

func lifeOf(row coverage.Row) string {
	switch {
	case row.Life == lifecycle.Unknown:
		return "?"
	case row.Ends == "":
		return string(row.Life)
	case row.Life == lifecycle.Ended:
		return "ended " + row.Ends
	}
	return "until " + row.Ends
}

// gridNotes returns the sentences that stand under one grid.
func gridNotes(g coverage.Grid) (notes []string) {
	var files []*source.File
	for _, row := range g.Rows {
		for _, p := range row.Promises {
			if !slices.Contains(files, p.At.File) {
				files = append(files, p.At.File)
				notes = append(notes, fmt.Sprintf("Promised at %s: %s", place(p.At, nil), lineOf(p.At)))
			}
		}
	}
	if g.Undated != nil {
		notes = append(notes, fmt.Sprintf("The newest series and the end dates are not known: %v.", g.Undated))
	}
	return notes
}

// tableNotes returns the sentences that stand under all grids.
func tableNotes(t *coverage.Table, grids []coverage.Grid, lists lifecycle.Lists) (notes []string) {
	if len(grids) == 0 {
		notes = append(notes, noGrid)
	}
	used := map[coverage.Mark]bool{}
	for _, g := range grids {
		for _, row := range slices.Concat(g.Rows, g.Aliases) {
			used[coverage.Unsure] = used[coverage.Unsure] || row.Doubtful
			for _, mark := range row.Marks {
				used[mark] = true
			}
		}
	}
	for _, mark := range []coverage.Mark{coverage.Scheduled, coverage.MayFail, coverage.Unsure} {
		if used[mark] {
			notes = append(notes, markMeanings[mark])
		}
	}
	if jobs := t.UnclearJobs(); used[coverage.Unsure] && jobs != nil {
		notes = append(notes, "Not worked out: whether tests run in "+rule.List(jobs)+".")
	}
	for _, clause := range coverage.Clauses(t.Doubts) {
		notes = append(notes, "Not worked out: "+clause+".")
	}
	for _, at := range t.UnclearPromises {
		notes = append(notes, "Not worked out: "+unclearPromise(at)+".")
	}
	if lists == nil && len(grids) > 0 {
		notes = append(notes, "Offline, the newest series and the end dates are not known.")
	}
	return notes
}

func unclearPromise(at source.Span) string { return "what " + place(at, nil) + " promises" }

func coverageText(w io.Writer, t *coverage.Table, lists lifecycle.Lists) {
	grids := t.Grids(lists)
	notes := tableNotes(t, grids, lists)
	for i, g := range grids {
		for j, part := range fitted(gridCells(g)) {
			if j > 0 {
				fmt.Fprintln(w)
			}
			table(w, "", part)
		}
		printWrapped(w, gridNotes(g))
		if i+1 < len(grids) || notes != nil {
			fmt.Fprintln(w)
		}
	}
	printWrapped(w, notes)
}

// fitted makes a grid fit the screen: with its headings on two lines, and else as several grids with the same first column.
func fitted(cells [][]string) (parts [][][]string) {
	if widthOf(cells) > screenWidth {
		upper, lower := slices.Clone(cells[0]), make([]string, len(cells[0]))
		for i := range upper {
			upper[i], lower[i], _ = strings.Cut(upper[i], " ")
		}
		cells = append([][]string{upper, lower}, cells[1:]...)
	}
	columns := func(from, to int) (part [][]string) {
		for _, row := range cells {
			if cmp.Or(row[from:to]...) != "" {
				part = append(part, append([]string{row[0]}, row[from:to]...))
			}
		}
		return part
	}
	for from, all := 1, len(cells[0]); from < all; {
		to := from + 1
		for to < all && widthOf(columns(from, to+1)) <= screenWidth {
			to++
		}
		parts, from = append(parts, columns(from, to)), to
	}
	return parts
}

func widthOf(cells [][]string) (width int) {
	const gap = 2
	for i := range cells[0] {
		widest := 0
		for _, row := range cells {
			widest = max(widest, displayWidth(safe.Line(row[i])))
		}
		width += widest + gap
	}
	return width - gap
}

// printWrapped breaks each sentence between words, and indents its later lines.
func printWrapped(w io.Writer, sentences []string) {
	for _, text := range sentences {
		line := ""
		for word := range strings.FieldsSeq(safe.Line(text)) {
			if line != "" && displayWidth(line+word) > screenWidth {
				fmt.Fprintln(w, safe.Line(strings.TrimRight(line, " ")))
				line = "  "
			}
			line += word + " "
		}
		fmt.Fprintln(w, safe.Line(strings.TrimRight(line, " ")))
	}
}

func coverageMarkdown(w io.Writer, t *coverage.Table, lists lifecycle.Lists) {
	grids := t.Grids(lists)
	var blocks []string
	paragraphs := func(sentences []string) {
		for _, text := range sentences {
			blocks = append(blocks, cell(text)+"\n")
		}
	}
	for _, g := range grids {
		cells := gridCells(g)
		block := tableHead(cells[0])
		for _, row := range cells[1:] {
			row[0] = cell(row[0])
			block += tableRow(row)
		}
		blocks = append(blocks, block)
		paragraphs(gridNotes(g))
	}
	paragraphs(tableNotes(t, grids, lists))
	fmt.Fprint(w, strings.Join(blocks, "\n"))
}

func tableRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func tableHead(cells []string) string {
	return tableRow(cells) + tableRow(slices.Repeat([]string{"---"}, len(cells)))
}
