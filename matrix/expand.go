package matrix

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// MaxJobs is the most jobs that GitHub runs for one matrix.
const MaxJobs = 256

// ErrTooLarge is wrapped by the error for a matrix that is too large to walk.
var ErrTooLarge = errors.New("the matrix is too large to expand")

// TooManyJobsError is the error for a matrix of more than MaxJobs jobs.
type TooManyJobsError struct {
	// Jobs is how many jobs there are for certain.
	Jobs *big.Int
}

func (e *TooManyJobsError) Error() string {
	return fmt.Sprintf("the matrix makes %v jobs, and GitHub allows %d", e.Jobs, MaxJobs)
}

// Expansion is the result of Expand.
type Expansion struct {
	// Jobs are in GitHub's order. Where excludes remove every combination, there
	// is one job with no values.
	Jobs []Job
	// IdleExcludes lists the Exclude entries that can match no combination.
	IdleExcludes []int
	// Extended holds, for each Include entry, the Jobs that it matches for certain.
	Extended [][]int
}

// Jobs that only may exist are listed up to this number.
const maxListed = 4 * MaxJobs

// Expand returns the jobs of m. It fails for a matrix that GitHub rejects, with a
// *TooManyJobsError where that is the reason, and with ErrTooLarge.
func Expand(m Matrix) (Expansion, error) {
	axes := make(map[string]int, len(m.Axes))
	for i, axis := range m.Axes {
		axes[strings.ToLower(axis.Key)] = i
	}
	if err := m.validate(axes); err != nil {
		return Expansion{}, err
	}
	if err := m.checkSize(axes); err != nil {
		return Expansion{}, err
	}
	w := newWalk(m, axes)
	for picks, more := make([]int, len(m.Axes)), len(m.Axes) > 0; more; more = m.advance(picks) {
		w.visit(picks)
	}
	return w.finish()
}

func (m Matrix) validate(axes map[string]int) error {
	if len(m.Axes)+len(m.Include) == 0 {
		return errors.New("the matrix has no axis and no include")
	}
	for _, axis := range m.Axes {
		if len(axis.Values) == 0 {
			return fmt.Errorf("the axis %q has no values", axis.Key)
		}
	}
	if slices.ContainsFunc(slices.Concat(m.Include, m.Exclude), func(entry []Field) bool { return len(entry) == 0 }) {
		return errors.New("an include or exclude entry is empty")
	}
	for _, entry := range m.Exclude {
		for _, field := range entry {
			if _, ok := axes[strings.ToLower(field.Key)]; !ok {
				return fmt.Errorf("exclude names %q, which is not an axis", field.Key)
			}
		}
	}
	return nil
}

// checkSize refuses by arithmetic what would take too long to walk.
func (m Matrix) checkSize(axes map[string]int) error {
	product := big.NewInt(1)
	sizes := make([]int64, len(m.Axes))
	for i, axis := range m.Axes {
		product.Mul(product, big.NewInt(int64(len(axis.Values))))
		sizes[i] = int64(Value{Items: axis.Values}.size())
	}
	var exceeded *limit.Limit
	if product.Cmp(big.NewInt(int64(limit.Product.Max))) > 0 {
		exceeded = limit.Product
	} else {
		var work int64
		for _, entry := range slices.Concat(m.Include, m.Exclude) {
			for _, field := range entry {
				work += product.Int64()
				if len(axes) > 0 {
					work += int64(field.Value.size()) * sizes[axes[strings.ToLower(field.Key)]]
				}
			}
		}
		if work > int64(limit.Comparisons.Max) {
			exceeded = limit.Comparisons
		}
	}
	switch {
	case exceeded == nil:
		return nil
	case len(m.Exclude) == 0 && product.Cmp(big.NewInt(MaxJobs)) > 0:
		return &TooManyJobsError{product}
	}
	return fmt.Errorf("%w: %w", ErrTooLarge, exceeded)
}

// advance moves picks to the next combination, the last axis fastest.
func (m Matrix) advance(picks []int) bool {
	for i := len(picks) - 1; i >= 0; i-- {
		picks[i]++
		if picks[i] < len(m.Axes[i].Values) {
			return true
		}
		picks[i] = 0
	}
	return false
}

// walk gathers the result while the combinations go by.
type walk struct {
	Matrix
	axes               map[string]int
	includes, excludes []filter
	// The best verdict that each entry has reached.
	included, excluded []verdict
	certain, possible  int
	result             Expansion
}

func newWalk(m Matrix, axes map[string]int) *walk {
	w := &walk{Matrix: m, axes: axes, included: make([]verdict, len(m.Include)), excluded: make([]verdict, len(m.Exclude))}
	for _, entry := range m.Include {
		w.includes = append(w.includes, m.filter(entry, axes))
	}
	for _, entry := range m.Exclude {
		w.excludes = append(w.excludes, m.filter(entry, axes))
	}
	w.result.Extended = make([][]int, len(m.Include))
	return w
}

func (w *walk) visit(picks []int) {
	removed := no
	for i, f := range w.excludes {
		v := f.test(picks)
		w.excluded[i], removed = max(w.excluded[i], v), max(removed, v)
	}
	if removed == yes {
		return
	}
	job := Job{Uncertain: removed == maybe}
	listed := w.count(job)
	for axis := 0; listed && axis < len(picks); axis++ {
		job.Cells = append(job.Cells, Cell{Field{w.Axes[axis].Key, w.Axes[axis].Values[picks[axis]]}, false, axis, picks[axis]})
	}
	var extras map[string]int
	for i, f := range w.includes {
		v := f.test(picks)
		w.included[i] = max(w.included[i], v)
		if v == no || !listed {
			continue
		}
		if extras == nil {
			extras = map[string]int{}
		}
		w.extend(&job, extras, i, v)
	}
	if listed {
		w.result.Jobs = append(w.result.Jobs, job)
	}
}

// count notes a job, and reports whether it is worth building.
func (w *walk) count(job Job) bool {
	w.possible++
	if !job.Uncertain {
		w.certain++
	}
	return w.certain <= MaxJobs && w.possible <= maxListed
}

// extend gives a job the keys of an include that are not axes.
func (w *walk) extend(job *Job, extras map[string]int, entry int, v verdict) {
	if v == yes {
		w.result.Extended[entry] = append(w.result.Extended[entry], len(w.result.Jobs))
	}
	for i, field := range w.Include[entry] {
		key := strings.ToLower(field.Key)
		if _, isAxis := w.axes[key]; isAxis {
			continue
		}
		if v == maybe {
			field.Value = Value{Kind: Unknown}
		}
		if at, ok := extras[key]; ok {
			job.Cells[at] = Cell{field, true, entry, i}
		} else {
			extras[key] = len(job.Cells)
			job.Cells = append(job.Cells, Cell{field, true, entry, i})
		}
	}
}

func (w *walk) finish() (Expansion, error) {
	for i, v := range w.included {
		if job := (Job{Added: true, Uncertain: v == maybe}); v != yes && w.count(job) {
			job.Cells = w.ownCells(i)
			w.result.Jobs = append(w.result.Jobs, job)
		}
	}
	switch {
	case w.certain > MaxJobs:
		return Expansion{}, &TooManyJobsError{big.NewInt(int64(w.certain))}
	case w.possible > maxListed:
		return Expansion{}, fmt.Errorf("%w: up to %d jobs, depending on unknown values", ErrTooLarge, w.possible)
	case w.possible == 0:
		w.result.Jobs = []Job{{}}
	}
	for i, v := range w.excluded {
		if v == no {
			w.result.IdleExcludes = append(w.result.IdleExcludes, i)
		}
	}
	return w.result, nil
}

// ownCells returns the values of the job that an include makes: axis keys first.
func (w *walk) ownCells(entry int) []Cell {
	var named, extras []Cell
	for i, field := range w.Include[entry] {
		if _, isAxis := w.axes[strings.ToLower(field.Key)]; isAxis {
			named = append(named, Cell{field, true, entry, i})
		} else {
			extras = append(extras, Cell{field, true, entry, i})
		}
	}
	return append(named, extras...)
}
