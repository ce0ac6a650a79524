package rule

import (
	"fmt"
	"slices"
)

var imagePlatform = &Rule{
	ID: "image-platform", Severity: Error, Online: true,
	Summary: "an image that has no build for the runner's processor",
	Doc: "Older and home-made images are often built only for amd64. Such an image cannot start on an arm64 runner.\n\n" +
		"Docker Hub counts a look at an image's builds as a pull, so matrixvet looks only for jobs on a Linux arm64 runner. It says nothing if the image is run with `--platform`, or if the job has set up the QEMU emulator.",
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
			if len(platforms) == 0 || !image.NeedsARM() || slices.Contains(platforms, "linux/arm64") {
				continue
			}
			f := imageFinding(image, 0, image.Ref.Len())
			label := image.Leg.Labels[len(image.Leg.Labels)-1]
			f.Message = fmt.Sprintf("%s has no build for linux/arm64, only for %s", image.Reference, List(slices.Compact(slices.Clone(platforms))))
			f.Effect, f.Advice = fmt.Sprintf("on %s it cannot start", label), "exclude that combination, or use a tag with an arm64 build"
			if at := label.At(); at.File != nil {
				f.Related = append(f.Related, Related{"the runner is chosen", at})
			}
			p.report(image.Leg.Job, f, image.Leg)
		}
	},
}
