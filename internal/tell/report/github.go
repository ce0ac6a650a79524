package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/judge/result"
	"github.com/matrixvet/matrixvet/internal/judge/rule"
	"github.com/matrixvet/matrixvet/internal/tell/actions"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// annotations prints workflow commands. GitHub shows only ten of each level, so
// findings that are not new get a line in the log and no annotation.
func annotations(w io.Writer, r *result.Result, o Options) {
	for _, f := range r.Findings {
		start, end := positions(f.Span)
		file := o.workspacePath(f.Span.File)
		if f.Old {
			fmt.Fprintln(w, safe.Line(fmt.Sprintf("not new: %s:%d: %s [%s]", file, start.Line, f.Message, f.Rule.ID)))
			continue
		}
		fields := map[string]string{
			"file":    file,
			"line":    strconv.Itoa(start.Line),
			"endLine": strconv.Itoa(end.Line),
			"title":   "matrixvet " + f.Rule.ID,
		}
		if start.Line == end.Line {
			fields["col"], fields["endColumn"] = strconv.Itoa(start.Column), strconv.Itoa(end.Column)
		}
		lines := append([]string{f.Message}, notes(f)...)
		for i, line := range lines {
			lines[i] = safe.Text(line)
		}
		a := actions.New(w, nil).WithFieldsMap(fields)
		annotate := map[rule.Severity]func(string, ...any){
			rule.Error:   a.Errorf,
			rule.Warning: a.Warningf,
			rule.Notice:  a.Noticef,
		}[f.Severity]
		annotate("%s", strings.Join(lines, "\n"))
	}
	if r.Comparison != nil {
		Comparison(w, r.Comparison)
	}
	if !o.Quiet {
		fmt.Fprintln(w, tally(r))
	}
}
