package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// redirected runs a statement's command with its redirections.
func (sh *shell) redirected(s *syntax.Stmt) world.Status {
	if len(s.Redirs) == 0 {
		return sh.compound(s.Cmd)
	}
	stdin, stdout, stderr, from := sh.stdin, sh.stdout, sh.stderr, len(sh.left)
	var fed, opened bool
	open := func() {
		for _, r := range s.Redirs {
			fed = sh.redirect(r) || fed
		}
		opened = true
	}
	var status world.Status
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		// The words are expanded first, so in `echo $(cat f) > f` the file is still whole.
		status = sh.call(call, open)
		if len(call.Args) == 1 && call.Args[0].Lit() == "exec" {
			return status
		}
	} else {
		open()
		status = sh.compound(s.Cmd)
	}
	sh.stdout, sh.stderr = stdout, stderr
	if opened && fed {
		sh.restoreStdin(from, stdin)
	}
	return status
}

// restoreStdin ends a redirection, also for the ways that have left since a point.
func (sh *shell) restoreStdin(from int, stdin value.Text) {
	sh.stdin = stdin
	for i := from; i < len(sh.left); i++ {
		sh.left[i].state.stdin = stdin
	}
}

// redirect applies one redirection, and reports whether it replaced the input.
func (sh *shell) redirect(r *syntax.Redirect) bool {
	descriptor := ""
	if r.N != nil {
		descriptor = r.N.Value
	}
	var input value.Text
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		input = sh.heredoc(r)
	case syntax.WordHdoc:
		input = value.Concat(sh.word(r.Word), value.Plain("\n"))
	case syntax.RdrIn:
		input, _ = sh.Read(sh.path(sh.word(r.Word)), sh.here())
	case syntax.DplIn:
		input = value.UnknownText()
	case syntax.RdrInOut:
		input = value.UnknownText()
		sh.Write(sh.path(sh.word(r.Word)), input, sh.here())
	default:
		sh.redirectOutput(r, descriptor)
		return false
	}
	if descriptor != "" && descriptor != "0" {
		return false
	}
	sh.stdin = input
	return true
}

func (sh *shell) redirectOutput(r *syntax.Redirect, descriptor string) {
	target := sh.word(r.Word)
	both := r.Op == syntax.RdrAll || r.Op == syntax.AppAll
	var to world.Stream
	switch flat := target.String(); {
	case r.Op == syntax.DplOut && flat == "1", flat == "/dev/stdout", flat == "/dev/fd/1", flat == "/proc/self/fd/1":
		to = sh.stdout
	case r.Op == syntax.DplOut && flat == "2", flat == "/dev/stderr", flat == "/dev/fd/2", flat == "/proc/self/fd/2":
		to = sh.stderr
	case r.Op == syntax.DplOut && strings.Trim(flat, "0123456789-"+value.Hole) == "", strings.HasPrefix(flat, "/dev/"):
	default:
		to.Path, both = sh.path(target), both || r.Op == syntax.DplOut
		switch {
		case r.Op == syntax.AppOut || r.Op == syntax.AppAll:
			if !strings.HasPrefix(to.Path, world.TempDir+"/github_") && sh.Stat(to.Path, &sh.site).Kind != world.Regular {
				sh.Append(to.Path, value.Text{}, sh.here())
			}
		case sh.has(noClobber) && r.Op != syntax.RdrClob:
			sh.Write(to.Path, value.UnknownText(), sh.here())
			to.Path = ""
		default:
			sh.Write(to.Path, value.Text{}, sh.here())
		}
		if strings.Contains(to.Path, value.Hole) {
			to.Path = ""
		}
	}
	switch {
	case both:
		sh.stdout, sh.stderr = to, to
	case descriptor == "" || descriptor == "1":
		sh.stdout = to
	case descriptor == "2":
		sh.stderr = to
	default:
		// What goes through other descriptors is not followed.
		sh.Send(to, value.UnknownText(), sh.here())
	}
}

func (sh *shell) heredoc(r *syntax.Redirect) value.Text {
	if r.Hdoc == nil {
		return value.Text{}
	}
	var p pieces
	literal := r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`)
	for i, part := range r.Hdoc.Parts {
		lit, isLit := part.(*syntax.Lit)
		if !isLit {
			sh.expansion(&p, part, true)
			continue
		}
		text := sh.literal(lit)
		if r.Op == syntax.DashHdoc {
			lines := text.Split("\n")
			for j, line := range lines {
				if i+j == 0 || j > 0 {
					lines[j] = line.From(line.Len() - len(strings.TrimLeft(line.String(), "\t")))
				}
			}
			text = value.Join(lines, "\n")
		}
		if !literal {
			text = unescape(text, "$`\\")
		}
		p.add(text, quoted)
	}
	return sh.keep(p.joined())
}
