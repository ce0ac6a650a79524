package images

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/observe/builds"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// throughFiles records what a command or an action pulls through a Dockerfile or Compose.
func (o *Observer) throughFiles(e world.Event) {
	if o.budget.Left() < 0 {
		return
	}
	site, found := e.Where(), o.builds.Of(e)
	if found.Work > 0 && !o.spend(found.Work, site) {
		return
	}
	if len(found.Pulls) > 0 {
		site = new(*site)
		// The failure of a build or a service is most often that of a program inside.
		site.Handled = false
		site.Stack = &world.Frame{Kind: "the command", Name: "that reads this file", At: site.At, Caller: site.Stack}
	}
	for _, p := range found.Pulls {
		fromMatrix := func(on builds.Platform) bool { return on.Written.Key() != "" }
		o.pull(Pull{
			Ref: p.Ref, Route: Pulled, At: p.At, Role: p.Role, InFile: true,
			Platforms: p.Platforms, AnyPlatform: p.AnyPlatform || len(p.Platforms) > 0,
			Picked: p.Picked || slices.ContainsFunc(p.Platforms, fromMatrix),
		}, site)
	}
	for _, name := range found.Built {
		o.built(name, site)
	}
	for _, lost := range found.Lost {
		o.Lost = append(o.Lost, LostArgument{LostArgument: lost, At: site.At, after: len(o.shaping)})
	}
	o.usedInBuilds = append(o.usedInBuilds, found.Used...)
	for _, unread := range found.Unread {
		o.Unread = append(o.Unread, &world.NotFollowed{
			Site: *site, What: unread.What, Reason: unread.Reason, Limit: unread.Limit, Inputs: unread.Inputs,
		})
	}
}

// compose notes that a project which could not be read may build any image.
func (o *Observer) compose(c *world.Command) {
	if n := len(o.Unread); n > 0 && o.Unread[n-1].At == c.At || hasUnknownOptions(c.Args) {
		o.MayBuild = c.At
	}
}
