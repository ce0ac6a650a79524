package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/suggest"
	"github.com/matrixvet/matrixvet/internal/plan"
)

var imageUnverified = &Rule{
	ID: "image-unverified", Severity: Warning, Online: true,
	Summary: "an image that could not be checked, and why",
	Doc: "The registry refused the request, limited the rate, failed or did not answer in time. The image may well exist, so matrixvet does not call it missing. It does not call it fine either. You get one finding for each image name, however many tags it has.\n\n" +
		"Docker Hub gives the same answer for a private repository and for one that does not exist. If the name is close to a well-known one, the finding says so.\n\n" +
		"It is only a notice if the job logs in to that registry, as the runner does for a container or a service on ghcr.io. It is also a notice if access was refused and an earlier step may have built the image. A name in a Dockerfile or a Compose file gets a notice too, if no matrix value is part of that name.",
	Wrong: `
e2e:
  container: kindset/node:v1.33.12`,
	Right: `
e2e:
  container: kindest/node:v1.33.12`,
	run: func(p *pass) {
		for image := range p.Images() {
			switch verdict := p.verdicts.Of(image); {
			case verdict.Status == verify.Unverified:
				p.report(image.Leg.Job, unverified(image, verdict), image.Leg)
			case verdict.PlatformErr != nil && image.NeedsPlatform():
				f := imageFinding(image, 0, image.Ref.Len())
				f.Severity, f.once = Notice, "platforms of "+image.Reference.Name()
				question := "whether it has an arm64 build"
				if !image.NeedsARM() {
					question = "the platforms that it is built for"
				}
				f.Message = fmt.Sprintf("%s exists, but %s could not be checked (%v)", image.Reference, question, verdict.PlatformErr)
				p.report(image.Leg.Job, f, image.Leg)
			}
		}
	},
}

// wellKnown holds names only, to catch a typo. What exists is the registry's to say.
var wellKnown = strings.Fields(`kindest/node rancher/k3s alpine busybox cassandra centos debian elasticsearch
	fedora golang httpd mariadb memcached mongo mysql nginx node openjdk php postgres postgis/postgis python
	rabbitmq redis registry ruby rust ubuntu zookeeper localstack/localstack minio/minio valkey/valkey`)

// wellKnownNear returns the well-known repository that a name narrowly misses, or "".
func wellKnownNear(name string) string {
	if nearest := suggest.Nearest(name, wellKnown); suggest.Distance(name, nearest) <= 2 && len(nearest) > 3 {
		return nearest
	}
	return ""
}

func unverified(image *plan.Image, verdict verify.Verdict) Finding {
	name := image.Reference.Name()
	f := imageFinding(image, 0, image.Ref.Len())
	f.Severity, f.Value, f.once = Warning, name, name
	f.Message = fmt.Sprintf("could not check %s (%v)", name, verdict.Err)
	f.Effect = "matrixvet cannot say whether the images with this name exist"
	if verdict.Denied() {
		f.Advice = "check the name; if the repository is private, give matrixvet credentials or ignore the image"
	}
	end := strings.Index(image.Ref.String(), name) + len(name)
	if meant := wellKnownNear(name); verdict.Denied() && meant != "" && end >= len(name) {
		f.Advice = fmt.Sprintf("did you mean %s?", meant)
		if edit, _, ok := plan.Replacement(image.Ref, end-len(name), end, meant); ok {
			f.Span, f.Suggestion = edit.Span, edit.New
		}
	} else if verdict.Denied() && image.MayBeBuilt.File != nil {
		f.Severity, f.Effect = Notice, "an earlier step may build it"
	} else if image.Picked && image.Ref.Key() == "" {
		f.Severity = Notice
	}
	if (image.LogsIn() || image.Authenticated) && f.Suggestion == "" {
		f.Severity, f.Effect = Notice, "the job logs in to that registry, so it may have access that matrixvet lacks"
	}
	return f
}
