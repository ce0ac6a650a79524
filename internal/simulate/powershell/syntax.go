package powershell

import "github.com/matrixvet/matrixvet/internal/base/value"

// statement is one statement, with the text that it was read from.
type statement struct {
	text value.Text
	form form
}

// form is one of the types below. It is nil for a statement that is not understood.
type form interface{ run(*shell) }

type (
	// chain is pipelines that && and || join.
	chain struct {
		pipelines []pipeline
		operators []string
	}
	assignment struct {
		target  variable
		appends bool
		source  statement
	}
	conditional struct {
		condition       expression
		then, otherwise []statement
	}
	forEach struct {
		item  variable
		items statement
		body  []statement
	}
	// leave is exit, return or throw.
	leave struct {
		keyword string
		operand expression
	}
	definition struct {
		name string
		text value.Text
	}
)

type pipeline []stage

// stage is a command, or else an expression whose value is printed.
type stage struct {
	text      value.Text
	words     []expression
	printed   expression
	redirects []redirect
	// sourced means that a dot stands before the command.
	sourced bool
}

type redirect struct {
	// stream is "1" for output, "*" for all streams, or another stream's number.
	stream  string
	appends bool
	// target is nil where the stream is merged into the output.
	target expression
}

// expression is one of the types below.
type expression interface{ evaluate(*shell) value.Value }

type (
	literal struct{ value.Value }
	// parameter is a bare word that starts with one dash. PowerShell expands nothing in it.
	parameter struct{ text value.Text }
	// variable has a name in lower case, and is written as text.
	variable struct {
		name  string
		isEnv bool
		// spelling is the name as it is written.
		spelling string
		text     value.Text
	}
	// template is a string with variables in it.
	template []expression
	array    []expression
	// group is statements in parentheses.
	group    []statement
	negation struct{ operand expression }
	binary   struct {
		operator    string
		left, right expression
	}
)
