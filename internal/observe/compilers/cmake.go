package compilers

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/knowledge"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/observe/work"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// This file follows cmake(1) and cmake-env-variables(7).

var cmakeSyntax = world.Syntax{
	Valued: `-S -B -C -D -U -G -T -A -P -E -t,--target --build --install --config --preset --toolchain
		--install-prefix --prefix`,
	Counted: "-j,--parallel", Attached: "-W", ShortEquals: true,
}

// cmakeSettings lists the settings that matrices vary, each with the environment variable that CMake reads for it.
var cmakeSettings = map[string]string{
	"CMAKE_C_COMPILER": "CC", "CMAKE_CXX_COMPILER": "CXX", "CMAKE_BUILD_TYPE": "CMAKE_BUILD_TYPE",
	"CMAKE_C_STANDARD": "", "CMAKE_CXX_STANDARD": "", "CMAKE_C_FLAGS": "CFLAGS", "CMAKE_CXX_FLAGS": "CXXFLAGS",
}

type cmakeObserver struct {
	library *Library
	budget  *limit.Budget
	// otherCMake means that a step has set up a distribution whose CMake has another default generator.
	otherCMake bool
	// unseenConfiguration means that a run of CMake could not be read, and may have changed any build tree.
	unseenConfiguration bool
	// readers are the places at which CMake configures a project.
	readers   work.Readers
	overruled []world.Loss
	ignored   []lostVariable
	unread    []*world.NotFollowed
	trees     []*buildTree
}

// configuration is one run of CMake that makes a build tree.
type configuration struct {
	*world.Command
	options world.Options
	// defined holds what -D gives.
	defined map[string]value.Text
	// source is the project's folder, and lists its CMakeLists.txt.
	source string
	lists  *cmakeLists
}

func (o *cmakeObserver) observe(event world.Event) {
	switch e := event.(type) {
	case *world.ActionUsed:
		o.otherCMake = o.otherCMake || knowledge.HasWord(e.Name, "msys2", "cygwin", "miniconda", "micromamba")
	case *world.Command:
		if programOf(e) == "cmake" && e.Knowledge != world.Followed {
			o.command(e)
		}
	}
}

func (o *cmakeObserver) command(c *world.Command) {
	options := cmakeSyntax.Parse(c.Args[1:])
	if options.Has("--build") {
		o.build(c, options)
		return
	}
	if options.Has("-E --install --version") {
		return
	}
	o.readers.Add(&c.Site)
	// A preset, a script or an unknown word may set anything.
	unknown := slices.ContainsFunc(options.Operands, func(operand value.Text) bool { return !operand.Known() })
	if unknown || options.Unclear() || options.Has("-P -C --preset --workflow") || !work.IsSure(&c.Site) {
		o.giveUp(c)
		return
	}
	conf := &configuration{Command: c, options: options, defined: map[string]value.Text{}}
	for _, definition := range options.All("-D") {
		name, given, _ := definition.Cut("=")
		name, _, _ = name.Cut(":")
		conf.defined[name.String()] = given
	}
	conf.source = options.Last("-S").String()
	if conf.source == "" && len(options.Operands) == 1 {
		conf.source = options.Operands[0].String()
	}
	conf.source = c.Path(conf.source)
	text := c.Stat(path.Join(conf.source, "CMakeLists.txt")).Content()
	file := text.UnchangedFile()
	affordable := o.budget.Spend(50 + text.Len()/1024)
	if !affordable || file == nil {
		o.giveUp(c)
		return
	}
	conf.lists = o.library.lists.Get(file, func() *cmakeLists { return parseCMakeLists(file) })
	for _, name := range slices.Sorted(maps.Keys(cmakeSettings)) {
		o.checkOverruled(conf, name)
		o.checkIgnored(conf, name)
	}
	o.noteTree(conf)
}

// giveUp notes a run that could not be read. It is not followed if it gets a matrix value.
func (o *cmakeObserver) giveUp(c *world.Command) {
	o.unseenConfiguration = true
	if slices.ContainsFunc(c.Args, hasKey) || hasKey(c.Given("CC")) || hasKey(c.Given("CXX")) {
		o.unread = append(o.unread, &world.NotFollowed{
			Site: c.Site, What: "what CMake makes of its settings", Reason: world.Unsupported, Inputs: c.Args,
		})
	}
}

// given returns the value that a run gives to a setting, by an option or by the variable for it.
func (c *configuration) given(name string) value.Text {
	if text, defined := c.defined[name]; defined {
		return text
	}
	return c.Given(cmakeSettings[name])
}

// ways counts the options and variables through which a matrix key gets to CMake.
func (c *configuration) ways(key string) (count int) {
	for _, option := range c.options.Given {
		if option.Name != "-B" && work.Carries(option.Value, key) {
			count++
		}
	}
	for _, name := range strings.Fields("CC CXX CFLAGS CXXFLAGS CMAKE_TOOLCHAIN_FILE") {
		if work.Carries(c.Given(name), key) {
			count++
		}
	}
	return count
}

func (o *cmakeObserver) checkOverruled(c *configuration, name string) {
	given := c.given(name)
	fixed, isFixed := c.lists.fixed[name]
	if !isFixed || !hasKey(given) || !given.Known() || given.Len() == 0 || c.ways(given.Key()) > 1 {
		return
	}
	// With several configurations in one tree, --config decides the build type.
	isMoot := name == "CMAKE_BUILD_TYPE" && o.isMultiConfig(c) != value.No
	if isMoot || isSameProgram(given.String(), fixed.value) || c.mayMention("$CACHE{"+name+"}") {
		return
	}
	o.overruled = append(o.overruled, world.Loss{
		Value: given, At: work.LineOf(&c.Site), By: fixed.at, ByLabel: "the project sets it",
		Why:    fmt.Sprintf("%s sets %s itself, which outranks what cmake is given", c.lists.file.Path, name),
		Effect: fmt.Sprintf("the project is built with %s, whatever the matrix says", fixed.value),
		Cure:   fmt.Sprintf("put that line inside if(NOT %s), or remove it", name),
	})
}

// checkIgnored looks for a setting that is given as an environment variable which CMake does not read.
func (o *cmakeObserver) checkIgnored(c *configuration, name string) {
	given := c.Given(name)
	if cmakeSettings[name] == name || !hasKey(given) || given.Len() == 0 || c.ways(given.Key()) > 0 {
		return
	}
	_, hasToolchain := c.defined["CMAKE_TOOLCHAIN_FILE"]
	if hasToolchain || c.options.Has("--toolchain") || c.mayMention("ENV{"+name+"}") || c.mayMention("ENV{${") {
		return
	}
	o.ignored = append(o.ignored, lostVariable{name, world.Loss{
		Value: given, At: work.WhereSet(name, given, &c.Site), By: work.LineOf(&c.Site), ByLabel: "CMake runs",
		Why:    fmt.Sprintf("CMake does not read %s from the environment", name),
		Effect: "every job builds with the default",
		Cure:   fmt.Sprintf("pass it to cmake as -D%s=${{ matrix.%s }}", name, given.Key()),
	}})
}

// A project with more includes than this is not searched.
const maxIncludes = 100

// mayMention reports whether CMakeLists.txt, or a file of the project that it includes, may hold a text.
func (c *configuration) mayMention(text string) bool {
	if len(c.lists.includes) > maxIncludes || strings.Contains(c.lists.file.Text, text) {
		return true
	}
	return slices.ContainsFunc(c.lists.includes, func(included string) bool {
		// A folder is often given by a variable, and a module by its bare name.
		name := strings.TrimSuffix(included[strings.LastIndexByte(included, '}')+1:], ".cmake") + ".cmake"
		for _, folder := range []string{".", "cmake", "cmake/modules", "cmake/Modules"} {
			file := c.Stat(path.Join(c.source, folder, name))
			if !file.Lacking() && (!file.Content().Known() || strings.Contains(file.Content().String(), text)) {
				return true
			}
		}
		return false
	})
}
