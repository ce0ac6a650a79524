package rule

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// commentedOut reports whether a key or value stands in a matrix entry that is commented
// out. It has then been switched off for now, and what goes with it is left on purpose.
func commentedOut(job *plan.Job, word string) bool {
	return word != "" && slices.Contains(switchedOff(job, word), word)
}

// switchedOff lists the keys and values in the comments of a job's matrix that hold some
// text and read as entries.
func switchedOff(job *plan.Job, holding string) (scalars []string) {
	if job.Matrix == nil {
		return nil
	}
	const mostComments, mostRead, farthest = 200, 4000, 2000
	start, end := job.Matrix.Key.Span.End, job.Node.Span.End+farthest
	for _, pair := range job.Node.Pairs {
		if pair.Key.Span.Start > start {
			end = min(end, pair.Key.Span.Start)
		}
	}
	isKey := func(key string) bool {
		return job.Matrix.Axis(key) != nil || slices.ContainsFunc(job.Reads(), func(r plan.Read) bool {
			return len(r.Keys) > 0 && r.Keys[len(r.Keys)-1].Value.Text.String() == key
		})
	}
	comments := job.Workflow.Comments
	first, _ := slices.BinarySearchFunc(comments, start, func(c source.Span, at int) int { return c.Start - at })
	read := 0
	for _, comment := range comments[first:min(len(comments), first+mostComments)] {
		if comment.Start <= end && read+comment.Len() <= mostRead && strings.Contains(comment.Text(), holding) {
			read += comment.Len()
			scalars = append(scalars, entryIn(comment.Text(), isKey)...)
		}
	}
	return scalars
}

var (
	// A remark may follow an entry, as in `- windows-2025 (flaky)`.
	remark     = regex.Lazy(`\s(#|\(|//|<-|--?\s|TODO|FIXME).*`)
	leadingKey = regex.Lazy(`^["']?([\w.-]+)["']?:(\s+|$)`)
	flowScalar = regex.Lazy(`(?:"[^"]*"|'[^']*'|[^\s,\[\]{}])(?:"[^"]*"|'[^']*'|[^,\[\]{}])*`)
)

// entryIn returns the keys and values of a comment that reads as a piece of a matrix,
// and nothing for prose. Such a piece is seldom whole YAML, as `# "3.9", "3.10"]` shows.
func entryIn(comment string, isKey func(string) bool) (scalars []string) {
	text, dashed := strings.CutPrefix(strings.TrimLeft(comment, "# \t"), "-")
	text = strings.TrimSpace(remark().ReplaceAllString(strings.TrimSpace(text), ""))
	inFlow := func() bool { return strings.IndexAny(text, "[{") == 0 }
	if key := leadingKey().FindStringSubmatch(text); key != nil {
		text = text[len(key[0]):]
		sentence := strings.HasSuffix(text, ".") && strings.Count(text, " ") > 1
		if sentence || !dashed && !inFlow() && text != "" && !isKey(key[1]) {
			return nil
		}
		scalars, dashed = []string{key[1]}, true
	}
	pieces := flowScalar().FindAllString(text, -1)
	for _, piece := range pieces {
		key := leadingKey().FindStringSubmatch(piece)
		if key != nil {
			scalars, piece = append(scalars, key[1]), piece[len(key[0]):]
		}
		piece = strings.TrimSpace(piece)
		bare := strings.Trim(piece, `"'`)
		if phrase := len(bare)+2 != len(piece) && strings.Contains(bare, " "); phrase && key == nil && !inFlow() && (!dashed || len(pieces) > 1) {
			return nil
		}
		scalars = append(scalars, bare)
	}
	return scalars
}
