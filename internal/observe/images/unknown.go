package images

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// unknownPull is a pull whose image could not be worked out.
type unknownPull struct {
	ref  value.Text
	site world.Site
}

// noteUnknown keeps a pull that would have been checked if its image were known.
func (o *Observer) noteUnknown(p Pull, ref value.Text, at *world.Site) {
	decided := p.Route != Pulled || p.Picked || p.Ref.Key() != "" || ref.Key() != ""
	if !decided || ref.Len() == 0 || isLocal(ref.String()) || !o.spend(20, at) {
		return
	}
	site := *at
	site.At = p.At
	o.unknown = append(o.unknown, unknownPull{ref, site})
}

// reportUnknown counts those pulls as not followed, unless the job makes the image itself.
func (o *Observer) reportUnknown() {
	for _, p := range o.unknown {
		affordable := o.spend(len(o.Built)/8, &p.site)
		if !affordable || p.ref.String() != value.Hole && slices.Contains(o.Built, p.ref.String()) {
			continue
		}
		o.Unread = append(o.Unread, &world.NotFollowed{
			Site: p.site, What: "the name of an image", Reason: world.UnknownCode, Inputs: []value.Text{p.ref},
		})
	}
}
