// Package actions speaks the protocol of the GitHub Actions runner. Its method
// names are those of sethvargo/go-githubactions, which can take its place.
package actions

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

// Action is a connection to the runner.
type Action struct {
	out    io.Writer
	getenv func(string) string
	fields map[string]string
}

// New returns an Action that writes its commands to out.
func New(out io.Writer, getenv func(string) string) *Action { return &Action{out: out, getenv: getenv} }

// GetInput returns an input, trimmed.
func (a *Action) GetInput(name string) string {
	return strings.TrimSpace(a.getenv("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, " ", "_"))))
}

// SetOutput sets an output of one line.
func (a *Action) SetOutput(name, value string) error {
	return a.appendTo("GITHUB_OUTPUT", name+"="+safe.Text(value)+"\n")
}

// AddStepSummary adds Markdown to the step's summary.
func (a *Action) AddStepSummary(markdown string) error {
	return a.appendTo("GITHUB_STEP_SUMMARY", markdown+"\n")
}

// appendTo does nothing where the runner names no file, as under a plain `docker run`.
func (a *Action) appendTo(variable, text string) error {
	name := a.getenv(variable)
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", variable, err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// WithFieldsMap returns a copy whose annotations have these properties.
func (a *Action) WithFieldsMap(fields map[string]string) *Action {
	return &Action{a.out, a.getenv, fields}
}

// Errorf writes an error annotation.
func (a *Action) Errorf(format string, args ...any) {
	a.annotate("error", fmt.Sprintf(format, args...))
}

// Warningf writes a warning annotation.
func (a *Action) Warningf(format string, args ...any) {
	a.annotate("warning", fmt.Sprintf(format, args...))
}

// Noticef writes a notice annotation.
func (a *Action) Noticef(format string, args ...any) {
	a.annotate("notice", fmt.Sprintf(format, args...))
}

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (a *Action) annotate(level, message string) {
	var properties []string
	for _, name := range slices.Sorted(maps.Keys(a.fields)) {
		properties = append(properties, name+"="+propertyEscapes.Replace(safe.Text(a.fields[name])))
	}
	if properties != nil {
		level += " " + strings.Join(properties, ",")
	}
	// The runner prints the message to its log, so each line must be inert too.
	fmt.Fprintf(a.out, "::%s::%s\n", level, messageEscapes.Replace(safe.Lines(message)))
}
