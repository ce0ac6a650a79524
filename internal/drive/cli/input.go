package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// plans holds the workflows now, and at the revision that --against names.
type plans struct{ now, earlier []*plan.Workflow }

// find returns the repositories that the paths name.
func (r *run) find() ([]*repo.Repo, error) {
	set, err := repo.NewSet()
	if err != nil {
		return nil, err
	}
	paths := r.args
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, name := range paths {
		if err := r.addPath(set, name); err != nil {
			return nil, err
		}
	}
	return set.Repos, nil
}

// load plans the workflows that the paths name.
func (r *run) load(ctx context.Context) (p plans, err error) {
	repos, err := r.find()
	if err != nil {
		return p, err
	}
	r.repos = repos
	r.checker.ConfigFile, err = r.readConfig()
	if err != nil {
		return p, err
	}
	r.status.work()
	p.now, err = r.checker.Plan(repos)
	if err != nil || r.against == "" {
		return p, err
	}
	earlier := make([]*repo.Repo, len(repos))
	for i, own := range repos {
		var atFork bool
		earlier[i], atFork, err = own.Earlier(ctx, r.against)
		if err != nil {
			return p, err
		}
		if !atFork {
			r.note("git knows no commit that HEAD shares with " + r.against + ", so that revision itself is compared with")
		}
	}
	p.earlier, err = r.checker.Plan(earlier)
	return p, err
}

// readConfig reads the file that --config names, if it names one.
func (o *options) readConfig() (*source.File, error) {
	switch {
	case o.config == "":
		return nil, nil
	// A pull request may have put a link there, which must not lead outside.
	case filepath.IsLocal(o.config):
		return repo.New(os.DirFS("."), ".").File(path.Clean(filepath.ToSlash(o.config)))
	}
	saved, err := os.ReadFile(o.config)
	return source.NewFile(o.config, o.config, string(saved)), err
}

func (r *run) addPath(set *repo.Set, name string) error {
	if name == "-" {
		content, err := r.readStdin()
		set.AddContent(cmp.Or(r.stdinName, "<stdin>"), content)
		return err
	}
	err := set.Add(name)
	if err != nil && name == "check" {
		return fmt.Errorf("%w; checking is the default, and needs no command", err)
	}
	if err != nil && r.command.name == "" {
		return fmt.Errorf("%w%s", err, suggest.DidYouMean(name, commandNames()))
	}
	return err
}

func (r *run) readStdin() (string, error) {
	content, err := io.ReadAll(io.LimitReader(r.Stdin, int64(limit.FileSize.Max)+1))
	return string(content), err
}
