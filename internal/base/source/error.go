package source

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/token"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// Error says why a file could not be read as YAML.
type Error struct {
	Span    Span
	Message string
	// Limit is set where the file was refused for its size, not for its syntax.
	Limit *limit.Limit
	// MissingComma means that a comma after Span would mend the fault.
	MissingComma bool
}

func (e *Error) Error() string {
	at := e.Span.File.Position(e.Span.Start)
	return fmt.Sprintf("%s:%d:%d: %s", e.Span.File.Name, at.Line, at.Column, e.Message)
}

func limitError(at Span, exceeded *limit.Limit) *Error {
	return &Error{Span: at, Message: exceeded.Error(), Limit: exceeded}
}

// explain turns goccy's complaint into the cause, where that can be told.
func (t *tokens) explain(complaint string, tk *token.Token) *Error {
	if tk == nil || len(t.places) == 0 {
		return &Error{Span: t.file.Line(1), Message: complaint}
	}
	i := t.index(tk)
	at := t.spanAt(i).FirstLine()
	switch {
	case tk.Type == token.InvalidType && strings.Contains(at.Before(), "\t") && strings.TrimSpace(at.Before()) == "":
		return &Error{Span: at, Message: "this line is indented with a tab; YAML allows only spaces there"}
	case tk.Type == token.InvalidType:
		return &Error{Span: at, Message: complaint}
	}
	if err := t.file.falseSpaceNear(at.Line()); err != nil {
		return err
	}
	if err := t.bracketFault(); err != nil {
		return err
	}
	for _, colon := range []int{i, i + 1, i + 2} {
		if t.is(colon, ":") && t.is(colon-2, ":") && t.spanAt(colon).Line() == t.spanAt(colon-2).Line() {
			return &Error{Span: t.spanAt(colon - 1).FirstLine(), Message: `a value that holds ": " must be in quotes`}
		}
	}
	if strings.Contains(complaint, "not allowed in this context") {
		complaint = fmt.Sprintf("%q does not fit here; check its indentation and the line before it", at.Text())
	}
	return &Error{Span: at, Message: complaint}
}

// falseSpace matches a character that looks like a space, where YAML needs a real one.
var falseSpace = regex.Lazy(`^[ -]*(?:[\w.-]+:)?([^\PZ ])`)

// falseSpaceNear looks at a line that failed and the lines around it, since the parser may stop at any of them.
func (f *File) falseSpaceNear(line int) *Error {
	for n := max(1, line-2); n <= min(line+1, len(f.lines())); n++ {
		if match := falseSpace().FindStringSubmatchIndex(f.Line(n).Text()); match != nil {
			at := f.Line(n).Sub(match[2], match[3])
			return &Error{
				Span:    at,
				Message: fmt.Sprintf("this looks like a space but is %U, which YAML reads as text; type a plain space", []rune(at.Text())[0]),
			}
		}
	}
	return nil
}

// bracketFault finds an unclosed bracket, or two entries with no comma between.
func (t *tokens) bracketFault() *Error {
	var open []int
	var fault *Error
	for i := range t.list {
		quoted := t.isScalar(i-1) && strings.ContainsAny(t.spanAt(i - 1).Text()[:min(1, t.spanAt(i-1).Len())], `"'`)
		follows := t.isScalar(i) && (t.isScalar(i-1) || t.is(i-1, "]}")) || t.is(i, "[{") && (quoted || t.is(i-1, "]}"))
		if len(open) > 0 && follows && fault == nil {
			before, after := t.spanAt(i-1), t.spanAt(i).FirstLine()
			fault = &Error{
				Span: before, MissingComma: true,
				Message: fmt.Sprintf("missing comma between %s and %s", before.FirstLine().Text(), after.Text()),
			}
		}
		if t.is(i, "{") && t.isScalar(i-1) && strings.HasSuffix(t.spanAt(i-1).Text(), "$") && fault == nil {
			fault = &Error{
				Span:    t.spanAt(i - 1).FirstLine(),
				Message: "inside [ ] or { }, a value with ${{ }} must be in quotes",
			}
		}
		switch {
		case t.is(i, "[{"):
			open = append(open, i)
		case t.is(i, "]}") && len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		bracket := t.spanAt(open[len(open)-1])
		return &Error{Span: bracket, Message: fmt.Sprintf("this %s is never closed", bracket.Text())}
	}
	return fault
}

// lastWord splits a value whose last word may be the next key.
var lastWord = regex.Lazy(`(?s)^(.*\S)\s+([\w.-]+)$`)

// secondColon finds a value inside { } that a colon follows, as in {os: linux go: stable}.
// YAML forbids it, but goccy often reads it as a mapping inside the mapping.
func (t *tokens) secondColon() *Error {
	depth := 0
	for i := range t.list {
		switch {
		case t.is(i, "{"):
			depth++
		case t.is(i, "}"):
			depth = max(0, depth-1)
		case depth > 0 && t.is(i, ":") && t.isScalar(i-1) && t.is(i-2, ":") && strings.HasPrefix(t.file.Text[t.spanAt(i).End:], " "):
			value := t.spanAt(i - 1)
			parts := lastWord().FindStringSubmatch(value.Text())
			// Only a word that is a key elsewhere shows that a comma was meant.
			if parts == nil || !t.hasKey(parts[2]) {
				return &Error{
					Span:    value.FirstLine(),
					Message: `a value that holds ": " must be in quotes, and two keys need a comma between them`,
				}
			}
			before := value.Sub(0, len(parts[1]))
			return &Error{
				Span: before, MissingComma: true,
				Message: fmt.Sprintf("missing comma between %s and %s", before.FirstLine().Text(), parts[2]),
			}
		}
	}
	return nil
}

func (t *tokens) hasKey(name string) bool {
	for i := range t.list {
		if t.isScalar(i) && t.is(i+1, ":") && t.spanAt(i).Text() == name {
			return true
		}
	}
	return false
}

// tagName matches what may be meant as a tag.
var tagName = regex.Lazy(`^!!?[\w-]+$|^!<`)

// negationAsTag finds a condition such as `if: !matrix.x` or `if: ! cancelled()`, which GitHub
// rejects (actions/runner issue 753). goccy would put the tag on whatever comes next.
func (t *tokens) negationAsTag() *Error {
	for _, tk := range t.list {
		if tk.Type == token.TagType && !tagName().MatchString(t.span(tk).Text()) {
			return &Error{Span: t.span(tk), Message: readAsTag(t.span(tk))}
		}
	}
	return nil
}

func readAsTag(tag Span) string {
	return fmt.Sprintf("YAML reads %s as a tag; a value that starts with ! must be in quotes", tag.Text())
}
