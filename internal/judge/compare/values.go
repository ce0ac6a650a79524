package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/judge/coverage"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/plan"
)

// This file compares the matrix values that are no language's version, such as a library or a database.

var (
	versionSuffix = regex.Lazy(`(.)[-_.]?(?:versions?|ver)$`)
	// Values such as 3.9, v1.33.1, 20.x, postgres:16 and pypy3.10.
	versionLike = regex.Lazy(`(^v?|:)\d+([.-]|$)|\d\.\d`)
	// Up to the minor version, or a major version that has none.
	seriesInText = regex.Lazy(`^.*?\d+\.\d+|^\d+\b`)
	dated        = regex.Lazy(`-\d{4}-\d\d-\d\d`)
	fileName     = regex.Lazy(`\.[a-zA-Z]{2,}$`)
	checksum     = regex.Lazy(`^(sha256:)?[0-9a-f]{32,}$`)
)

// identity is what stays the same when a value moves to another patch or spelling.
type identity struct{ image, series string }

func identityOf(text string) identity {
	text = withoutDigest(text)
	colon := strings.LastIndexByte(text, ':')
	tag := dated().ReplaceAllString(text[colon+1:], "")
	// A value that takes in another word may have merged with its neighbour.
	bare := strings.TrimLeft(tag, "v~^=> ")
	if series := seriesInText().FindString(bare); series != "" && !strings.Contains(bare, " ") {
		tag = strings.ReplaceAll(series, "-", "")
	}
	return identity{path.Base("/" + text[:colon+1]), tag}
}

func withoutDigest(text string) string {
	text, _, _ = strings.Cut(text, "@sha256:")
	return text
}

// noImage is the image of a value that names none.
const noImage = "/"

// covers reports whether a later value stands for an earlier one: 15.2 does for 15, and postgres:15 too.
func (now identity) covers(old identity) bool {
	sameImage := now.image == old.image || now.image == noImage || old.image == noImage
	return sameImage && strings.HasPrefix(now.series+".", old.series+".")
}

// subjectOf names a key so that redis, redis-version and setup.redis are one subject.
func subjectOf(key string) string {
	key = versionSuffix().ReplaceAllString(strings.ToLower(key), "$1")
	return key[strings.LastIndexByte(key, '.')+1:]
}

// holdings are the values of a table's jobs, with the platforms of each, by subject.
type holdings map[string]map[string][]coverage.Platform

func holdingsOf(t *coverage.Table) holdings {
	h := holdings{}
	hold := func(subject, text string, job *coverage.Job) {
		if h[subject] == nil {
			h[subject] = map[string][]coverage.Platform{}
		}
		if !slices.Contains(h[subject][text], job.Platform()) {
			h[subject][text] = append(h[subject][text], job.Platform())
		}
	}
	for _, job := range t.Jobs {
		if job.Start == coverage.ByHand || job.Work.Tests == value.No {
			continue
		}
		for _, v := range job.Values() {
			hold(subjectOf(v.Key()), strings.TrimSpace(v.String()), job)
		}
		for _, v := range Values(job.Inputs) {
			hold(subjectOf(v.Key), v.Text, job)
		}
		for _, image := range job.Images {
			hold(path.Base(image.Reference.Repository), image.Ref.String(), job)
		}
		for _, label := range job.Labels {
			hold("", strings.ToLower(label.String()), job)
		}
	}
	return h
}

// valueHolders finds the later jobs that hold an earlier value.
type valueHolders struct {
	before, now holdings
	found       map[Value][]coverage.Platform
}

// platformsOf also counts a new value that takes the place of the old one. It looks under every
// subject for an image, and where no job has the value's own any more, since its key may be renamed.
func (h valueHolders) platformsOf(subject, text string) (platforms []coverage.Platform) {
	if known, done := h.found[Value{subject, text}]; done {
		return known
	}
	old := identityOf(text)
	for own, values := range h.now {
		if own != subject && h.now[subject] != nil && old.image == noImage {
			continue
		}
		for other, on := range values {
			id := identityOf(other)
			replaces := h.before[own][other] == nil && id.covers(old) && (own == subject || old.image == noImage || id.image == old.image)
			if withoutDigest(other) == text || replaces {
				platforms = append(platforms, on...)
			}
		}
	}
	h.found[Value{subject, text}] = platforms
	return platforms
}

// findValues is told which earlier jobs go on, changed, in the later revision.
func (d *difference) findValues(successors map[*plan.Leg]*run) {
	held := valueHolders{holdingsOf(d.before), holdingsOf(d.now), map[Value][]coverage.Platform{}}
	runs := map[*coverage.Job][]coverage.Run{}
	for _, run := range d.before.Runs {
		runs[run.Job] = append(runs[run.Job], run)
	}
	for _, job := range d.before.Jobs {
		if counts(job) && d.examined(job) && !d.mayLiveOn(job, nil) {
			d.findValuesOf(job, runs[job], held, cmp.Or(successors[job.Leg], successors[job.Root()]))
		}
	}
}

func (d *difference) findValuesOf(job *coverage.Job, runs []coverage.Run, held valueHolders, successor *run) {
	said := d.losesPlatform(job) || slices.ContainsFunc(runs, d.isLost)
	var companions []value.Text
	for _, v := range job.Values() {
		text, subject := withoutDigest(strings.TrimSpace(v.String())), subjectOf(v.Key())
		if picksRunner(job, v) {
			label := strings.ToLower(text)
			moved := held.now[""][runner.Retired[label].Successor] != nil && runner.Retired[label].Successor != ""
			if successor == nil && !moved && !d.losesPlatform(job) && runner.IsHosted(text) && held.now[""][label] == nil {
				said = true
				d.add(Dropped{Value: text}, "", job, v.At())
			}
			continue
		}
		if !isTestable(job, v) || slices.ContainsFunc(runs, func(run coverage.Run) bool { return run.IsSpeltBy(v) }) {
			continue
		}
		loss, remaining := Dropped{Subject: subject, Value: text}, held.platformsOf(subject, text)
		switch isVersion := versionLike().MatchString(text); {
		case remaining != nil:
			if system := d.lostSystem(job, remaining); isVersion && system != "" {
				said = true
				d.add(loss, system, job, v.At())
			}
		case successor != nil && !successor.has(v.Key()) && strings.Contains(successor.Job.Workflow.File.Text, text):
			// The job runs on without the key, and the value has moved into its steps.
		case isVersion || isAxis(job, v.Key()):
			said = true
			d.add(loss, "", job, v.At())
		default:
			companions = append(companions, v)
		}
	}
	// An include entry has many values that only go with its main one, which comes first.
	if !said && successor == nil && companions != nil {
		main := companions[0]
		d.add(Dropped{Subject: subjectOf(main.Key()), Value: withoutDigest(strings.TrimSpace(main.String()))}, "", job, main.At())
	}
}

func (d *difference) isLost(run coverage.Run) bool {
	return slices.ContainsFunc(d.found, func(loss Dropped) bool {
		return loss.Subject == run.Language.Title && loss.Value == run.Name()
	})
}

func picksRunner(job *coverage.Job, v value.Text) bool {
	holds := func(label value.Text) bool { return strings.EqualFold(label.Key(), v.Key()) }
	return slices.ContainsFunc(job.Labels, holds) || runner.IsHosted(v.String())
}

func isAxis(job *coverage.Job, key string) bool {
	for leg := job.Leg; leg != nil; leg = leg.Job.Caller {
		if m := leg.Job.Matrix; m != nil && m.Axis(key) != nil {
			return true
		}
	}
	return false
}

// isTestable leaves out what only labels the job, switches, shard numbers, files, checksums and slips of the pen.
func isTestable(job *coverage.Job, v value.Text) bool {
	text := v.String()
	switch {
	case !v.Known() || !job.Work.FlowOf(v.Key()).Has(work.Work|work.Choice) || job.IsMistyped(v):
		return false
	case knowledge.HasWord(v.Key(), "shard", "index", "partition") || slices.Contains([]string{"", "true", "false"}, text):
		return false
	}
	return !fileName().MatchString(text) && !checksum().MatchString(text)
}

func (r *run) has(key string) bool {
	_, found := r.get(key)
	return found
}
