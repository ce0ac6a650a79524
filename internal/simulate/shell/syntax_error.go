package shell

import (
	"errors"

	"mvdan.cc/sh/v3/syntax"
)

// FirstSyntaxError returns the offset in a script at which it stops being valid bash, if it does.
func FirstSyntaxError(script string) (offset int, found bool) {
	_, err := new(Interpreter).parse(script)
	if invalid, is := errors.AsType[syntax.ParseError](err); is {
		return int(invalid.Pos.Offset()), true
	}
	if foreign, is := errors.AsType[syntax.LangError](err); is {
		return int(foreign.Pos.Offset()), true
	}
	return 0, false
}
