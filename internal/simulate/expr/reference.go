package expr

// Path splits a chain of accesses, such as matrix.setup['os'], into its context
// and the literal keys that follow it. It ends at the first key that is computed
// or a wildcard, and then whole is false. For any other expression, context is "".
func (e *Expr) Path() (context string, keys []*Expr, whole bool) {
	switch e.Op {
	case Context:
		return e.Name, nil, true
	case Index, Wildcard:
		context, keys, whole = e.Args[0].Path()
		if whole && e.Op == Index && e.Args[1].Op == Literal {
			return context, append(keys, e.Args[1]), true
		}
		return context, keys, false
	}
	return "", nil, false
}

// Read is one place where an expression reads a context.
type Read struct {
	Expr *Expr
	// Keys are the literal keys; none where the whole context is read.
	Keys []*Expr
	// Parent is the expression that uses the value, or nil where it is the result.
	Parent *Expr
}

// Reads lists where the template reads a context.
func (t *Template) Reads(context string) []Read {
	var reads []Read
	var visit func(e, parent *Expr)
	visit = func(e, parent *Expr) {
		if name, keys, whole := e.Path(); name == context && whole {
			reads = append(reads, Read{e, keys, parent})
			return
		}
		for _, arg := range e.Args {
			visit(arg, e)
		}
	}
	for _, segment := range t.Segments {
		if segment.Expr != nil {
			visit(segment.Expr, nil)
		}
	}
	return reads
}
