package compilers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// A multi-config generator ignores CMAKE_BUILD_TYPE, and builds Debug unless --config names
// another configuration (cmake-buildsystem(7), "Build Configurations").

// buildTree is a folder that such a generator was given a build type from the matrix for.
type buildTree struct {
	folder    string
	buildType value.Text
	// missed is the first build of another type, and built means that some build may be of the right one.
	missed *world.Loss
	built  bool
}

func (o *cmakeObserver) isMultiConfig(c *configuration) value.Truth {
	generator := c.options.Last("-G")
	if generator.Len() == 0 {
		generator = c.defined["CMAKE_GENERATOR"]
	}
	if generator.Len() == 0 {
		generator = variable(&c.Site, "CMAKE_GENERATOR")
	}
	name, system := generator.String(), variable(&c.Site, "RUNNER_OS")
	switch {
	case !generator.Known(), name == "" && (o.otherCMake || !system.Known()):
		return value.Maybe
	case name == "":
		// Visual Studio is the default on Windows.
		return value.TruthOf(system.String() == runner.Windows)
	}
	return value.TruthOf(name == "Xcode" || name == "Ninja Multi-Config" || strings.HasPrefix(name, "Visual Studio "))
}

// otherDefaults change which configuration a build without --config makes.
var otherDefaults = strings.Fields("CMAKE_CONFIGURATION_TYPES CMAKE_DEFAULT_BUILD_TYPE CMAKE_CONFIG_TYPE")

func (o *cmakeObserver) noteTree(c *configuration) {
	folder, buildType := c.Path(c.options.Last("-B").String()), c.given("CMAKE_BUILD_TYPE")
	hasOtherDefault := func(name string) bool {
		_, defined := c.defined[name]
		return defined || c.Env.Has(name) || c.mayMention("set("+name)
	}
	if hasKey(buildType) && buildType.Known() && buildType.Len() > 0 && o.isMultiConfig(c) == value.Yes &&
		!slices.ContainsFunc(otherDefaults, hasOtherDefault) {
		o.trees = append(o.trees, &buildTree{folder: folder, buildType: buildType})
	}
}

func (o *cmakeObserver) build(c *world.Command, options world.Options) {
	folder, config := options.Last("--build"), options.Last("--config")
	made := cmp.Or(config.String(), "Debug")
	// What follows "--" goes to the build tool, and may name a configuration.
	unclear := !folder.Known() || !config.Known() || len(options.Operands) > 0 || options.Unclear()
	for _, tree := range o.trees {
		switch {
		case !unclear && tree.folder != c.Path(folder.String()):
		case unclear || hasKey(config) || strings.EqualFold(made, tree.buildType.String()):
			tree.built = true
		case tree.missed == nil && work.IsSure(&c.Site):
			tree.missed = &world.Loss{
				Value: tree.buildType, At: c.At.FirstLine(), Proved: true,
				Why:    "a generator with several configurations, such as Visual Studio, ignores CMAKE_BUILD_TYPE",
				Effect: fmt.Sprintf("this command builds %s, not %s", made, tree.buildType),
				Cure:   fmt.Sprintf("give it --config ${{ matrix.%s }}", tree.buildType.Key()),
			}
		}
	}
}

func (o *cmakeObserver) buildTypeLosses() (losses []world.Loss) {
	for _, tree := range o.trees {
		if tree.missed != nil && !tree.built {
			losses = append(losses, *tree.missed)
		}
	}
	return losses
}
