package powershell

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/runner"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// automatic lists those of about_Automatic_Variables whose values are not worked out.
const automatic world.Names = `_ args error executioncontext host input iscoreclr matches myinvocation pid profile
	psboundparameters pscommandpath psculture psedition pshome psitem psscriptroot psstyle psversiontable`

var systems = map[string]string{"iswindows": runner.Windows, "islinux": runner.Linux, "ismacos": runner.MacOS}

func (v variable) evaluate(sh *shell) value.Value {
	if v.isEnv {
		return sh.getenv(v.spelling)
	}
	if own := sh.variables.Get(v.name); own != nil {
		held := *own
		held.Text = held.Text.Under(sh.Guard)
		return held
	}
	switch {
	case v.name == "null":
		return value.Value{}
	case v.name == "true" || v.name == "false":
		return boolean(value.TruthOf(v.name == "true"))
	case v.name == "pwd":
		return value.OfString(sh.dir)
	case v.name == "home":
		return sh.getenv("HOME")
	case v.name == "lastexitcode" || v.name == "?":
		sh.readStatus()
		return unknown()
	case systems[v.name] != "" && sh.Runner.OS != "" && !sh.Legacy:
		return boolean(value.TruthOf(sh.Runner.OS == systems[v.name]))
	case systems[v.name] != "" || automatic.Has(v.name) || strings.HasSuffix(v.name, "preference") || sh.open:
		return unknown(sh.getenv(v.spelling).Text)
	}
	sh.misses++
	sh.noteMisread(v)
	return value.Value{Text: value.Absent()}
}

// envName returns the spelling that the environment has for a name. On Windows its case does not count.
func (sh *shell) envName(name string) string {
	if sh.env.Has(name) || sh.Runner.OS != runner.Windows {
		return name
	}
	count := 0
	for own := range sh.env.All() {
		count++
		if strings.EqualFold(own, name) {
			name = own
		}
	}
	sh.Spend(count/8, &sh.site)
	return name
}

func (sh *shell) getenv(name string) value.Value {
	text, set := sh.env.Get(sh.envName(name), sh.Guard)
	if set == value.Yes && text.Empty() == value.No {
		return value.OfText(text)
	}
	// Windows has many variables of its own, and releases differ on whether an empty one is null.
	if set == value.No || text.Len() == 0 {
		return unknown(text)
	}
	return value.Value{Kind: value.Unknown, Text: text}
}

func (a *assignment) run(sh *shell) {
	assigned := sh.evaluate(group{a.source})
	if a.appends {
		assigned = sh.add(sh.evaluate(a.target), assigned)
	}
	sh.assign(a.target, assigned)
	sh.reportMisreads()
}

func (sh *shell) assign(target variable, v value.Value) {
	v.Text = v.Text.Through("variable", target.spelling, sh.site.At)
	switch {
	case !target.isEnv:
		sh.tell(world.Assignment, value.Plain(target.spelling), textOf(v))
		sh.variables = sh.variables.With(target.name, &v)
	case v.Kind == value.Null:
		sh.env = sh.env.With(sh.envName(target.spelling), world.Unset)
	default:
		sh.env = sh.env.Set(sh.envName(target.spelling), textOf(v))
	}
}
