package cli

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/term"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/read/repo"
	"github.com/matrixvet/matrixvet/internal/tell/fix"
	"github.com/matrixvet/matrixvet/internal/tell/report"
	"github.com/matrixvet/matrixvet/internal/tell/safe"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (r *run) onTerminal() bool { return r.output == "" && isTerminal(r.Stdout) }

// inColor follows no-color.org and force-color.org, whose variables speak only of standard output.
func (r *run) inColor() bool {
	switch force := r.Getenv("FORCE_COLOR"); {
	case r.color != "auto":
		return r.color == "always"
	case r.Getenv("NO_COLOR") != "" || r.output != "":
		return false
	case force != "":
		return force != "0" && force != "false"
	}
	return r.onTerminal() && r.Getenv("TERM") != "dumb"
}

func (r *run) reportOptions() report.Options {
	o := report.Options{Color: r.inColor(), Quiet: r.quiet, Workspace: r.Getenv("GITHUB_WORKSPACE"), Version: r.Version}
	if server, commit := r.Getenv("GITHUB_SERVER_URL"), r.Getenv("GITHUB_SHA"); server != "" && commit != "" {
		o.Files = server + "/" + r.Getenv("GITHUB_REPOSITORY") + "/blob/" + commit
	}
	return o
}

// guardOutput keeps a slip such as `--output ci.yml` from destroying what is being checked,
// and a stranger's link from leading the report to another file.
func (r *run) guardOutput() error {
	if r.output == "" {
		return nil
	}
	if link := r.linkOfACheckout(r.output); link != "" {
		return fmt.Errorf("--output would write through %s, which is a link in the checkout; name another file", link)
	}
	info, err := os.Stat(r.output)
	if err != nil {
		return nil
	}
	config, err := os.Stat(r.config)
	switch {
	case r.checker.Reads(info), err == nil && os.SameFile(info, config):
		return fmt.Errorf("--output would overwrite %s, which is being checked; name another file", r.output)
	case isWorkflowName(r.output):
		return fmt.Errorf("--output would overwrite the workflow %s; name another file", r.output)
	}
	return nil
}

// linkOfACheckout returns the first link on the way to a file that a checkout holds, or "".
// The path is not cleaned, since "link/.." is not the folder of the link.
func (r *run) linkOfACheckout(name string) string {
	start := 0
	for end := 0; end <= len(name); end++ {
		if end < len(name) && !os.IsPathSeparator(name[end]) {
			continue
		}
		info, err := os.Lstat(name[:end])
		if err == nil && info.Mode()&fs.ModeSymlink != 0 && r.inACheckout(realPath(name[:start]+".")) {
			return name[:end]
		}
		start = end + 1
	}
	return ""
}

// inACheckout takes a path with no link in it.
func (r *run) inACheckout(folder string) bool {
	var roots []string
	if workspace := r.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		roots = append(roots, realPath(workspace))
	}
	for _, own := range r.repos {
		roots = append(roots, realPath(own.Dir))
	}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, found := repo.CheckoutAt(folder); found || isCheckout(folder) || slices.Contains(roots, folder) {
			return true
		}
	}
	return false
}

// isWorkflowName also holds for a workflow that this run leaves out, or compares with.
func isWorkflowName(name string) bool {
	full, err := filepath.Abs(name)
	return err == nil && source.IsYAMLName(name) && filepath.Base(filepath.Dir(full)) == "workflows"
}

// emit sends a result to standard output, or to the file that --output names.
func (r *run) emit(write func(io.Writer)) error {
	if r.output == "" {
		write(r.out)
		return nil
	}
	if err := r.guardOutput(); err != nil {
		return err
	}
	var content bytes.Buffer
	write(&content)
	r.status.clear()
	// A pipe may never be read, and must not hold up an interrupt.
	if info, err := os.Stat(r.output); err != nil || info.Mode().IsRegular() {
		r.writing.Lock()
		defer r.writing.Unlock()
	}
	return os.WriteFile(r.output, content.Bytes(), 0o666)
}

func (r *run) emitPatch(patch string) error {
	return r.emit(func(w io.Writer) {
		switch {
		case r.output != "":
			fmt.Fprint(w, patch)
		case r.onTerminal():
			fmt.Fprint(w, safe.Lines(patch))
		default:
			fmt.Fprint(w, safe.Verbatim(patch))
		}
	})
}

// write saves changes to the repository. They belong together, so an interrupt waits for the last.
func (r *run) write(changes []source.Change, verb string) error {
	r.writing.Lock()
	defer r.writing.Unlock()
	for _, change := range changes {
		if err := fix.Write(change); err != nil {
			return err
		}
		r.note(verb + " " + change.File.Name)
	}
	return nil
}
