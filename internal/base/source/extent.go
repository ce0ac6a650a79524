package source

import "strings"

// The functions here find where a piece of YAML ends. goccy's own offsets drift,
// so they cannot be used for underlines or edits.

func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}

func spaceAt(text string, at int) bool {
	return at >= len(text) || text[at] == ' ' || text[at] == '\n' || text[at] == '\t'
}

func skipSpaces(text string, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at
}

// isBlank reports whether the rest of a line holds at most a comment.
func isBlank(line string) bool {
	at := skipSpaces(line, 0)
	return at == len(line) || line[at] == '#'
}

// isMarker reports whether a line is a directive, or starts or ends a document.
func isMarker(line string) bool {
	return strings.HasPrefix(line, "%") || (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) && spaceAt(line, 3)
}

// skipProperties passes the anchor and tag before a value.
func skipProperties(text string, at int) int {
	for at < len(text) && (text[at] == '&' || text[at] == '!') {
		for !spaceAt(text, at) {
			at++
		}
		at = skipSpaces(text, at)
	}
	return at
}

// keyEnd returns the offset of the colon after the key at start, or -1. The
// text ends with the key's line.
func keyEnd(text string, start int) int {
	if start >= len(text) || strings.IndexByte("[{#|>", text[start]) >= 0 {
		return -1
	}
	end := 0
	if text[start] == '"' || text[start] == '\'' {
		end = quotedEnd(text, start)
		if end < 0 {
			return -1
		}
	} else {
		end, _ = plainLineEnd(text, start)
	}
	end = skipSpaces(text, end)
	if end < len(text) && text[end] == ':' && spaceAt(text, end+1) {
		return end
	}
	return -1
}

// plainLineEnd returns where plain text stops on its line, and what stopped it:
// a colon, a comment or the line's end.
func plainLineEnd(text string, start int) (end int, stop byte) {
	end = start
	for i := start; i < len(text) && text[i] != '\n'; i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\t':
		case c == ':' && spaceAt(text, i+1), c == '#' && (i == start || spaceAt(text, i-1)):
			return end, c
		default:
			end = i + 1
		}
	}
	return end, '\n'
}

// plainEnd returns the end of a plain scalar, which takes in the following lines
// that are indented past its parent.
func plainEnd(text string, start, parent int) int {
	end, stop := plainLineEnd(text, start)
	if end == start {
		return -1
	}
	for at := lineEnd(text, end) + 1; stop == '\n' && at < len(text); at = lineEnd(text, at) + 1 {
		first := skipSpaces(text, at)
		if spaceAt(text, first) {
			continue
		}
		if indentOf(text[at:]) <= parent || isMarker(text[at:]) {
			break
		}
		var next int
		next, stop = plainLineEnd(text, first)
		if stop != ':' && next > first {
			end = next
		}
	}
	return end
}

// blockEnd returns the end of a | or > scalar and the indentation of its content.
func blockEnd(text string, start, parent int) (end, indent int) {
	end = lineEnd(text, start)
	rest := strings.TrimLeft(text[start+1:end], "+-123456789")
	if !isBlank(rest) {
		return -1, 0
	}
	indent = -1
	if digit := strings.Trim(text[start+1:end-len(rest)], "+-"); digit != "" {
		indent = max(parent, 0) + int(digit[0]-'0')
	}
	for end = min(end+1, len(text)); end < len(text); end = min(lineEnd(text, end)+1, len(text)) {
		line := text[end:lineEnd(text, end)]
		depth := indentOf(line)
		if depth == len(line) {
			continue
		}
		if indent < 0 {
			indent = max(depth, parent+1, 1)
		}
		if depth < indent {
			break
		}
	}
	if indent < 0 {
		indent = end - start
	}
	return end, indent
}

func endsFlowWord(text string, at int) bool {
	return spaceAt(text, at) || strings.IndexByte(",[]{}", text[at]) >= 0
}

// flowScalarEnd returns the end of a scalar inside brackets, or -1.
func flowScalarEnd(text string, start int) int {
	if text[start] == '"' || text[start] == '\'' {
		return quotedEnd(text, start)
	}
	end := start + 1
	for i := end; i < len(text); i++ {
		switch c := text[i]; {
		case spaceAt(text, i):
		case endsFlowWord(text, i), c == ':' && endsFlowWord(text, i+1), c == '#' && spaceAt(text, i-1):
			return end
		default:
			end = i + 1
		}
	}
	return end
}
