package powershell

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// What code that is not followed may do is judged from these signs in its text.
var (
	variableUse = regex.Lazy(`(?i)[$@]\{?(?:(env):|global:|script:)?(\w+)\}?(\s*(?:[-+*]?=|\+\+|--|,|in\b)|[.\[])?`)
	movesAway   = regex.Lazy(`(?i)\b(cd|chdir|pushd|popd|(set|push|pop)-location)\b`)
	setsAny     = regex.Lazy(`(?i)\b(iex|invoke-expression|import-module|(set|new)-variable|` +
		`setenvironmentvariable|enter-vsdevshell|refreshenv)\b|[^${]env:|(?m:^\s*(\.\s|param\b))`)
	looksAtStatus = regex.Lazy(`(?i)lastexitcode|\$\?`)
)

// skip gives up on some code.
func (sh *shell) skip(what string, code value.Text) {
	flat, given := code.String(), []value.Text{code}
	var changed []variable
	sh.Spend(len(flat)/16, &sh.site)
	for name, definition := range sh.functions.All() {
		if sh.Spend(1+len(flat)/64, &sh.site) && strings.Contains(strings.ToLower(code.String()), name) {
			flat, given = flat+"\n"+definition.String(), append(given, *definition)
		}
	}
	for _, use := range variableUse().FindAllStringSubmatch(flat, -1) {
		v := variable{name: strings.ToLower(use[2]), spelling: use[2], isEnv: use[1] != ""}
		if own := sh.variables.Get(v.name); own != nil && !v.isEnv {
			given = append(given, textOf(*own))
		}
		// A method may change an array, but not a string.
		if use[3] != "" && (!v.isEnv || strings.HasSuffix(use[3], "=")) {
			changed = append(changed, v)
		}
	}
	all := sh.Keep(value.Join(given, "\n"), &sh.site)
	sh.SkipCode(what, world.Unsupported, all, sh.command([]value.Text{sh.name}))
	for _, v := range changed {
		if v.isEnv {
			sh.env = sh.env.Set(sh.envName(v.spelling), value.UnknownText(all))
		} else {
			sh.variables = sh.variables.With(v.name, new(unknown(all)))
		}
	}
	if movesAway().MatchString(flat) {
		sh.dir, sh.pushed = value.Hole, nil
	}
	if setsAny().MatchString(flat) {
		sh.openVariables()
	}
	if looksAtStatus().MatchString(flat) {
		sh.readStatus()
	}
	sh.status = sh.status.Either(world.Presumed)
}

// openVariables notes that any variable may have been set. One that holds a matrix value is presumed to stay.
func (sh *shell) openVariables() {
	sh.open = true
	sh.env = sh.env.MadeUnknownButKeyed()
}
