package rule

import (
	"iter"
	"path"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/releases"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/tools"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// toolRules ask whether a tool version can be had.
var toolRules = []*Rule{toolMissing, toolUnverified}

// install is one job's request to an installer, with the verdict on it.
type install struct {
	*tools.Request
	releases.Verdict
	leg  *plan.Leg
	tool string
}

// installs yields the requests of the jobs that run.
func (p *pass) installs() iter.Seq[install] {
	return func(yield func(install) bool) {
		for leg := range p.Legs() {
			for _, use := range leg.Tools.Uses {
				if use.Request == nil || leg.Skipped {
					continue
				}
				if !yield(install{use.Request, p.answers.Releases.Of(use.Request), leg, use.Tool}) {
					return
				}
			}
		}
	}
}

func (i install) version() value.Text { return i.Version.TrimSpace() }

// place returns where the text is written that decides the version, or else the step.
func (i install) place() source.Span { return blamed(i.version(), i.At) }

func blamed(text value.Text, otherwise source.Span) source.Span {
	if part, found := plan.Blame(text, 0, text.Len()); found {
		return part.At
	}
	return otherwise
}

func (i install) installer() string { return path.Base(i.Installer) }

// wanted names the version, as in `Python "3.7"`.
func (i install) wanted() string {
	title := tools.Title(i.tool)
	if vendor := i.With.Get("distribution").Text.String(); vendor != "" && i.tool == knowledge.Java.ID {
		title = strings.ToUpper(vendor[:1]) + vendor[1:] + " " + title
	}
	return title + " " + quote(i.version().String())
}
