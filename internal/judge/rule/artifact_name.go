package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/internal/read/workflow"
)

var artifactName = &Rule{
	ID: "artifact-name", Severity: Error,
	Summary: "an artifact name that several jobs upload, or that GitHub refuses",
	Doc: "From version 4 of `actions/upload-artifact`, a name can be uploaded only once in a run. The second upload fails its job. For an action that is pinned to a commit, the version is read from the comment after it. With no such comment it is taken to be 4 or later.\n\n" +
		"The rule counts only the jobs in which the step's `if` lets it run. A value such as `github.sha` is the same in every job, so it does not make a name differ.\n\n" +
		"The finding is a warning where the step runs only after a failure, or is allowed to fail. It is a notice where the script just before it runs in only some jobs, since the others may have no files. Uploads with `overwrite: true`, `archive: false` or `if-no-files-found: ignore` are left alone.\n\n" +
		"A name also may not hold a line break or any of `\" : < > | * ? \\ /`. That is reported where the name has a matrix value in it, such as an image or a platform.",
	Wrong: `
build:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-latest, macos-latest]
  steps:
    - uses: actions/upload-artifact@v4
      with: {name: binaries, path: out}`,
	Right: `
build:
  runs-on: ${{ matrix.os }}
  strategy:
    matrix:
      os: [ubuntu-latest, macos-latest]
  steps:
    - uses: actions/upload-artifact@v4
      with: {name: "binaries-${{ matrix.os }}", path: out}`,
	run: func(p *pass) {
		type uploader struct {
			leg *plan.Leg
			observe.Upload
		}
		first := map[uploadKey]uploader{}
		for leg := range p.Legs() {
			for _, upload := range leg.Uploads {
				if f, refused := refusedName(leg, upload); refused {
					p.report(leg.Job, f, leg)
					continue
				}
				key, ok := keyOfUpload(leg, upload)
				earlier, clash := first[key]
				if ok && !clash {
					first[key] = uploader{leg, upload}
				} else if ok && earlier.leg != leg {
					f := clashFinding(upload, earlier.Upload)
					if mayHaveNoFiles(leg, upload) {
						f.Severity, f.Effect = Notice, "if more than one of them has files to upload, the second upload fails"
					}
					p.report(leg.Job, f, earlier.leg, leg)
				}
			}
		}
	},
}

// mayHaveNoFiles reports whether the script just before an upload runs in some of the jobs only.
// It may be what makes the files, and an upload that finds none passes.
func mayHaveNoFiles(leg *plan.Leg, upload observe.Upload) bool {
	i := slices.IndexFunc(leg.Job.Steps, func(step *workflow.Step) bool { return step.Node == upload.Step.Node })
	if i < 1 || upload.Step.If != nil || upload.With.Get("if-no-files-found").Text.String() == "error" {
		return false
	}
	before := leg.Job.Steps[i-1]
	return before.Run != nil && (strings.Contains(before.If.String(), "matrix.") || strings.Contains(before.If.String(), "runner."))
}

// refusedInNames follows validateArtifactName in the artifact package of actions/toolkit.
const refusedInNames = "\":<>|*?\r\n\\/"

func refusedName(leg *plan.Leg, upload observe.Upload) (_ Finding, refused bool) {
	name := upload.With.Get("name").Text.TrimSpace()
	at := strings.IndexAny(name.String(), refusedInNames)
	written := upload.Step.With.Get("name")
	if at < 0 || written == nil || name.Key() == "" || mayBeNamedByFile(upload) {
		return Finding{}, false
	}
	character := name.Slice(at, at+1)
	f := Finding{
		Span: written.Inner().FirstLine(), causes: placesOf(value.OfText(name)),
		Message: fmt.Sprintf("the artifact name %s holds %q, which GitHub refuses", quote(name.Display()), character.String()),
		Effect:  "the upload fails", Advice: "take that character out of the name",
	}
	if key := character.Key(); key != "" {
		f.Advice = fmt.Sprintf("name the artifact by another value than matrix.%s, such as ${{ strategy.job-index }}", key)
		f.Related = []Related{{"the character is written", character.At()}}
	}
	if !upload.Certain || upload.Tolerated || leg.Combination.Uncertain {
		f.Severity, f.Effect = Warning, "the upload fails whenever the job gets to it with files to upload"
		if character.Key() == "" {
			// It would fail in every job, so a step that is still there most likely never has files.
			f.Severity = Notice
		}
	}
	return f, true
}

// mayBeNamedByFile reports whether an upload may go without an archive. The file's name is then used.
func mayBeNamedByFile(upload observe.Upload) bool {
	archive := upload.With.Get("archive").Text
	return archive.Len() > 0 && archive.String() != "true"
}

// uploadKey is equal for two uploads that have one name and both run or both don't.
type uploadKey struct {
	name, condition string
	// job is set where the job has an `if`, which only its own legs are sure to share.
	job *plan.Job
}

func keyOfUpload(leg *plan.Leg, upload observe.Upload) (key uploadKey, ok bool) {
	if upload.Uses.Before(4) || upload.With.Kind == value.Unknown {
		return key, false
	}
	name, overwrite := upload.With.Get("name").Text, upload.With.Get("overwrite").Text
	// The author expects some jobs to have nothing to upload.
	optional := upload.With.Get("if-no-files-found").Text.String() == "ignore"
	mayOverwrite := overwrite.Len() > 0 && overwrite.String() != "false"
	setOutOfSight := name.Has(func(o *value.Origin) bool { return o.Absent && o.Key == "" })
	if optional || mayOverwrite || mayBeNamedByFile(upload) || setOutOfSight {
		return key, false
	}
	key.name, ok = name.Identity()
	if key.name == "" {
		key.name = "artifact"
	}
	for l := leg; l != nil; l = l.Job.Caller {
		assumed := l.Job.Matrix != nil && l.Job.Matrix.Assumed
		ok = ok && !l.Combination.Uncertain && !assumed && (!l.Conditional || l.Job.Caller == nil)
	}
	if root := leg.Root(); root.Conditional || len(root.Job.Needs) > 0 {
		key.job = root.Job
	}
	switch {
	case upload.Certain:
	case upload.AfterFailure:
		key.condition, key.job = "failure", leg.Root().Job
	default:
		var shared bool
		key.condition, shared = upload.Condition.Identity()
		ok = ok && shared && !upload.Condition.Known()
	}
	return key, ok
}

func clashFinding(upload, earlier observe.Upload) Finding {
	f := Finding{
		Span: upload.Step.Uses.Inner(), Message: `several jobs upload an artifact under the default name "artifact"`,
		Effect: "the first upload succeeds and each later one fails its job",
		Advice: "add what sets the jobs apart to the name, such as ${{ strategy.job-index }}",
	}
	if written := upload.Step.With.Get("name"); written != nil && strings.TrimSpace(written.Text) != "" {
		f.Span = written.Inner().FirstLine()
		f.Message = "several jobs upload an artifact named " + quote(upload.With.Get("name").Text.Display())
		f.causes = placesOf(upload.With.Get("name"))
		f.causes = append(f.causes, written.Span)
	}
	if earlier.Step.Node != upload.Step.Node {
		f.Related, f.Advice = []Related{{"also uploaded", earlier.Step.Uses.Span}}, "give each upload its own name"
	}
	if upload.Tolerated {
		f.Severity, f.Effect = Warning, "whenever two of them get here, the second upload fails and its files are lost"
	}
	return f
}
