package images

import (
	"slices"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// kindAction describes an action that starts a kind cluster.
type kindAction struct {
	image string
	// skip is the input that stops the cluster from being made, and starts tells
	// whether its value lets it be.
	skip   string
	starts func(skip string) bool
	// others are the inputs that put a version to another use.
	others []string
	// registryByDefault means that it also starts a registry, unless it is told not to.
	registryByDefault bool
	// defaultKinds gives the kind version that each release installs by default.
	// A floating tag is unknown, and so is a commit with no release in a comment.
	defaultKinds map[string]string
}

var helmKindAction = kindAction{
	image: "node_image", others: []string{"kubectl_version"},
	skip: "install_only", starts: func(skip string) bool { return skip == "" || skip == "false" },
	defaultKinds: map[string]string{
		"v1.0.0": "v0.8.1", "v1.1.0": "v0.9.0", "v1.2.0": "v0.11.1", "v1.3.0": "v0.14.0", "v1.4.0": "v0.16.0",
		"v1.5.0": "v0.17.0", "v1.6.0": "v0.18.0", "v1.7.0": "v0.19.0", "v1.8.0": "v0.20.0", "v1.9.0": "v0.20.0",
		"v1.10.0": "v0.22.0", "v1.11.0": "v0.24.0", "v1.12.0": "v0.26.0", "v1.13.0": "v0.30.0", "v1.14.0": "v0.31.0",
	},
}

var engineerdSetupKind = kindAction{
	image: "image",
	skip:  "skipClusterCreation", starts: func(skip string) bool { return skip != "true" },
	defaultKinds: map[string]string{
		"v0.1.0": "v0.5.1", "v0.2.0": "v0.6.1", "v0.3.0": "v0.7.0", "v0.4.0": "v0.7.0", "v0.5.0": "v0.7.0",
		"v0.6.0": "v0.24.0", "v0.6.2": "v0.24.0",
	},
}

var containerToolsKindAction = kindAction{
	image: "node_image", others: []string{"kubectl_version"},
	starts: func(string) bool { return true }, registryByDefault: true,
	defaultKinds: map[string]string{
		"v1.0.0": "v0.9.0", "v1.1.0": "v0.9.0", "v1.2.0": "v0.9.0", "v1.3.0": "v0.9.0", "v1.4.0": "v0.10.0",
		"v1.5.0": "v0.11.1", "v1.6.0": "v0.11.1", "v1.7.0": "v0.11.1", "v2.0.0": "v0.11.1",
		"v2.0.1": "v0.17.0", "v2.0.2": "v0.17.0", "v2.0.3": "v0.17.0", "v2.0.4": "v0.17.0",
	},
}

func (k kindAction) use(o *Observer, a *world.ActionUsed) {
	version := a.Input("version")
	if known := k.defaultKinds[a.Release()]; version.Len() == 0 && known != "" {
		version = value.Written(known, a.Step.Uses.Inner())
	} else if version.Len() == 0 {
		version = value.UnknownText()
	}
	o.installKind(version, &a.Site)
	for _, input := range slices.Concat(k.others, []string{"version"}) {
		o.feed(a.Name+"'s "+input, a.Input(input))
	}
	site, skip := a.Site, a.Input(k.skip)
	if !skip.Known() {
		site.Guard = site.Guard.With(&value.Condition{At: a.At}, 0)
	} else if !k.starts(skip.String()) {
		return
	}
	cluster := Cluster{At: a.At, Kind: version}
	if written := a.Step.With.Get(k.image); written != nil {
		cluster.At = written.Span.FirstLine()
	}
	o.startCluster(cluster, a.Input(k.image), configFile(&site, world.Workspace, a.Input("config")), &site)
	if registry := a.Input("registry").String(); registry == "true" || registry == "" && k.registryByDefault {
		o.pull(Pull{Ref: a.Input("registry_image"), Route: Pulled, At: a.At}, &site)
	}
}
