package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/observe/builds"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var imagePlatform = &Rule{
	ID: "image-platform", Severity: Error, Online: true,
	Summary: "an image that has no build for the processor that the job needs",
	Doc: "Older and home-made images are often built only for amd64. Such an image cannot start on an arm64 runner. Nor can it be the base of a build for `--platform linux/arm64`.\n\n" +
		"Docker Hub counts a look at an image's builds as a pull, so matrixvet looks in two cases only. One is a job on a Linux arm64 runner, unless the image is run with `--platform` or the job has set up the QEMU emulator. The other is a build or a Compose service that names its platforms.\n\n" +
		"It is only a warning if a build starts from an image that has a single platform. Docker then often goes on, and builds for the wrong processor.",
	Wrong: `
test:
  runs-on: ${{ matrix.os }}
  services:
    db:
      image: mysql:5.7
  strategy:
    matrix:
      os: [ubuntu-24.04, ubuntu-24.04-arm]`,
	Right: `
test:
  runs-on: ${{ matrix.os }}
  services:
    db:
      image: mysql:8.4
  strategy:
    matrix:
      os: [ubuntu-24.04, ubuntu-24.04-arm]`,
	run: func(p *pass) {
		for image := range p.Images() {
			platforms := p.verdicts.Of(image).Platforms
			// Files can be copied from an image that has one platform, whichever that is.
			if len(platforms) == 0 || len(platforms) == 1 && image.Role == builds.Supply {
				continue
			}
			for _, wanted := range image.Platforms {
				if !slices.ContainsFunc(platforms, func(own string) bool { return serves(own, wanted.Name) }) {
					p.report(image.Leg.Job, lacksPlatform(image, wanted, platforms), image.Leg)
				}
			}
			if !image.NeedsARM() || slices.Contains(platforms, "linux/arm64") {
				continue
			}
			f := imageFinding(image, 0, image.Ref.Len())
			label := image.Leg.Labels[len(image.Leg.Labels)-1]
			f.Message = fmt.Sprintf("%s has no build for linux/arm64, only for %s", image.Reference, listOnce(platforms))
			f.Effect = fmt.Sprintf("on %s it cannot start", label)
			f.Advice = "exclude that combination, or use a tag with an arm64 build"
			explainBuild(&f, image, platforms)
			if at := label.At(); at.File != nil {
				f.Related = append(f.Related, Related{"the runner is chosen", at})
			}
			p.report(image.Leg.Job, f, image.Leg)
		}
	},
}

func listOnce(platforms []string) string { return List(slices.Compact(slices.Clone(platforms))) }

// serves reports whether Docker takes an image's platform for the one that is wanted.
// It falls back to an older processor of the same family.
func serves(own, wanted string) bool {
	system, arch, _ := strings.Cut(wanted, "/")
	arch, variant, _ := strings.Cut(arch, "/")
	switch ownVariant, isARM := strings.CutPrefix(own, system+"/arm/"); {
	case arch == "arm" && isARM:
		return ownVariant <= variant
	case arch == "arm64" && (isARM || own == system+"/arm"), arch == "amd64" && own == system+"/386":
		return true
	}
	return own == system+"/"+arch
}

// lacksPlatform is the finding for a platform that a build or a Compose service names.
func lacksPlatform(image *plan.Image, wanted builds.Platform, platforms []string) Finding {
	f := imageFinding(image, 0, image.Ref.Len())
	f.Message = fmt.Sprintf("%s has no build for %s, only for %s", image.Reference, wanted.Name, listOnce(platforms))
	f.Effect, f.Advice = pullFails(image), "leave out that platform, or use an image that is built for it"
	switch part, found := plan.Blame(wanted.Written, 0, wanted.Written.Len()); {
	case found && image.Ref.Key() == "" && part.Key != "":
		f.Span, f.Value, f.Related = part.At, f.Value+" "+wanted.Name, []Related{{"pulled", image.At}}
		f.causes = append(f.causes, part.At)
	case found:
		f.Related = append(f.Related, Related{"the platform is chosen", part.At})
	}
	explainBuild(&f, image, platforms)
	return f
}

// explainBuild says what a build does with an image for another platform.
func explainBuild(f *Finding, image *plan.Image, platforms []string) {
	switch {
	case image.Role == builds.Started:
	case len(platforms) == 1:
		f.Severity, f.Effect = Warning, "the build fails, or its image holds programs for the wrong processor"
	default:
		f.Effect = pullFails(image)
	}
}
