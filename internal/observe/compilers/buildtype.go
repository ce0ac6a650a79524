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

// A multi-config generator ignores CMAKE_BUILD_TYPE, and builds Debug unless --config names another
// configuration. Any other generator ignores --config (cmake-buildsystem(7), "Build Configurations").

// buildTree is a folder that CMake has configured.
type buildTree struct {
	*configuration
	folder       string
	multiConfig  value.Truth
	reconfigured bool
	// missed is the first build of another type than the matrix's, and built means that some build may be of that one.
	missed *world.Loss
	built  bool
}

func (o *cmakeObserver) isMultiConfig(c *configuration) value.Truth {
	generator := c.options.Last("-G")
	if generator.Len() == 0 {
		generator = c.defined["CMAKE_GENERATOR"]
	}
	if generator.Len() == 0 {
		generator = c.Given("CMAKE_GENERATOR")
	}
	name, system := generator.String(), c.Given("RUNNER_OS")
	// CMake reads this file before it picks the generator.
	mayPreload := !c.Stat(world.Resolve(c.source, "PreLoad.cmake")).Lacking()
	switch {
	case !generator.Known(), name == "" && (o.otherCMake || mayPreload || !system.Known()):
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
	tree := &buildTree{configuration: c, folder: c.Path(c.options.Last("-B").String()), multiConfig: o.isMultiConfig(c)}
	hasOtherDefault := func(name string) bool {
		_, defined := c.defined[name]
		return defined || c.Env.Has(name) || c.mayMention("set("+name)
	}
	if tree.multiConfig == value.Yes && slices.ContainsFunc(otherDefaults, hasOtherDefault) {
		tree.multiConfig = value.Maybe
	}
	// A second run changes some settings of a tree, and keeps the others.
	if i := slices.IndexFunc(o.trees, func(other *buildTree) bool { return other.folder == tree.folder }); i >= 0 {
		o.trees[i].multiConfig, o.trees[i].reconfigured = value.Maybe, true
		return
	}
	o.trees = append(o.trees, tree)
}

func (o *cmakeObserver) build(c *world.Command, options world.Options) {
	folder, config := options.Last("--build"), options.Last("--config")
	unclear := !folder.Known() || !config.Known() || options.Unclear()
	for _, tree := range o.trees {
		switch {
		case !unclear && tree.folder != c.Path(folder.String()):
			continue
		// What follows "--" goes to the build tool, and may name a configuration.
		case unclear || tree.multiConfig == value.Yes && len(options.Operands) > 0:
			tree.built = true
		case tree.multiConfig == value.Yes:
			tree.buildOneOfSeveral(c, config)
		case tree.multiConfig == value.No && !o.unseenConfiguration:
			tree.buildTheOnly(c, config)
		}
		if !unclear && !tree.reconfigured && !o.unseenConfiguration {
			o.checkLateCompiler(tree, c)
		}
	}
}

func (t *buildTree) buildOneOfSeveral(c *world.Command, config value.Text) {
	wanted, made := t.given("CMAKE_BUILD_TYPE"), cmp.Or(config.String(), "Debug")
	switch {
	case !hasKey(wanted) || !wanted.Known() || wanted.Len() == 0:
	case hasKey(config) || strings.EqualFold(made, wanted.String()):
		t.built = true
	case t.missed == nil && work.IsSure(&c.Site):
		t.missed = &world.Loss{
			Value: wanted, At: work.LineOf(&c.Site), Proved: true,
			Why:    "a generator with several configurations, such as Visual Studio, ignores CMAKE_BUILD_TYPE",
			Effect: fmt.Sprintf("this command builds %s, not %s", made, wanted),
			Cure:   fmt.Sprintf("give it --config ${{ matrix.%s }}", wanted.Key()),
		}
	}
}

func (t *buildTree) buildTheOnly(c *world.Command, config value.Text) {
	given := t.given("CMAKE_BUILD_TYPE")
	if !hasKey(config) || config.Len() == 0 || hasKey(given) || !given.Known() || t.ways(config.Key()) > 0 {
		return
	}
	// With no build type at all, the program is as unoptimised and as checked as in Debug.
	made := cmp.Or(given.String(), "Debug")
	if given.Len() == 0 && t.mayMention("set(CMAKE_BUILD_TYPE") {
		made = ""
	}
	mayBeDefault := made == "" && t.mayMention(config.String())
	if !strings.EqualFold(made, config.String()) && !mayBeDefault && t.missed == nil && work.IsSure(&c.Site) {
		t.missed = &world.Loss{
			Value: config, At: work.LineOf(&t.Site), By: work.LineOf(&c.Site), ByLabel: "--config is given",
			Why:    "a generator with one configuration, such as Makefiles or Ninja, ignores --config",
			Effect: fmt.Sprintf("the build is not a %s one", config),
			Cure:   fmt.Sprintf("give this command -DCMAKE_BUILD_TYPE=${{ matrix.%s }}", config.Key()),
		}
	}
}

// checkLateCompiler looks for a compiler that only the build is given. CMake has chosen one by then.
func (o *cmakeObserver) checkLateCompiler(t *buildTree, c *world.Command) {
	for _, name := range []string{"CC", "CXX"} {
		given := c.Given(name)
		chosen := slices.ContainsFunc([]string{"CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER"}, func(setting string) bool {
			return hasKey(t.given(setting))
		})
		if hasKey(given) && given.Len() > 0 && !chosen && t.ways(given.Key()) == 0 && work.IsSure(&c.Site) {
			o.ignored = append(o.ignored, lostVariable{name, world.Loss{
				Value: given, At: work.WhereSet(name, given, &c.Site),
				By: work.LineOf(&t.Site), ByLabel: "the compiler is chosen",
				Why:    fmt.Sprintf("CMake reads %s when it configures the project, and only the build gets it", name),
				Effect: "every job builds with the same compiler",
				Cure:   fmt.Sprintf("set %s in the job's env", name),
			}})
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
