package writes

import (
	"regexp"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

var (
	tagsOfStep = regexp.MustCompile(`^\$\{\{\s*steps\.([\w-]+)\.outputs\.tags\s*\}\}$`)
	// versionRule matches the rules for which the action adds the tag latest by itself.
	versionRule = regexp.MustCompile(`\btype=(semver|pep440|match)\b|\bevent=tag\b`)
	isDisabled  = regexp.MustCompile(`\benable=false\b`)
	// isTimed matches a rule whose tag holds the time of the step.
	isTimed = regexp.MustCompile(`\{\{\s*date\b`)
)

// noteMetadata works out which tags of docker/metadata-action two jobs share. One rule
// gives them the same tag if its image, prefix and suffix are the same. A matrix value in
// the rule itself sets them apart.
func (o *Observer) noteMetadata(a *world.ActionUsed) {
	flavor := a.Input("flavor")
	images := lines(a.Input("images"))
	if len(images) == 1 && !strings.Contains(images[0].String(), "=") {
		images = items(images[0])
	}
	rules := lines(a.Input("tags"))
	if rules == nil {
		rules = []value.Text{value.Plain("type=ref")}
	}
	var tags []tag
	for _, name := range images {
		if isDisabled.MatchString(name.String()) {
			continue
		}
		shown, _, _ := strings.Cut(strings.TrimPrefix(name.Display(), "name="), ",enable=")
		if strings.HasPrefix(name.String(), "name=") {
			name = name.From(len("name="))
		}
		latest := false
		for _, rule := range rules {
			if flat := rule.String(); !isDisabled.MatchString(flat) && !isTimed.MatchString(flat+flavor.String()) {
				latest = latest || versionRule.MatchString(flat) && !strings.Contains(flat, "enable=")
				at := placeIn(a, "tags", rule)
				if a.Input("tags").Len() == 0 {
					at = placeIn(a, "images", name)
				}
				tags = append(tags, tag{value.Join([]value.Text{name, rule, flavor}, ":"), shown + ":...", at})
			}
		}
		// A prefix or a suffix does not reach latest unless the flavor says so.
		if flat := flavor.String(); flavor.Known() && !strings.Contains(flat, "onlatest=true") && !strings.Contains(flat, "latest=false") && (latest || strings.Contains(flat, "latest=true")) {
			tags = append(tags, tag{value.Concat(name, value.Plain(":latest")), shown + ":latest", placeIn(a, "images", name)})
		}
	}
	if o.metadata == nil {
		o.metadata = map[string][]tag{}
	}
	o.metadata[a.Step.Node.Get("id").String()] = tags
}
