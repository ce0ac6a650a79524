package lsp

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/matrixvet/matrixvet/internal/judge/rule"
)

// The parts of the Language Server Protocol 3.17 that the server uses.

// position counts from 0, and its characters in UTF-16 units.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

// params holds the parameters of every method about a document. Each sets only its own.
type params struct {
	TextDocument struct {
		URI     string
		Version int
		Text    string
	}
	ContentChanges []struct{ Text string }
	Position       position
	Range          textRange
}

type initializeResult struct {
	Capabilities struct {
		TextDocumentSync struct {
			OpenClose bool `json:"openClose"`
			Change    int  `json:"change"`
			Save      bool `json:"save"`
		} `json:"textDocumentSync"`
		HoverProvider      bool `json:"hoverProvider"`
		CodeActionProvider struct {
			CodeActionKinds []string `json:"codeActionKinds"`
		} `json:"codeActionProvider"`
	} `json:"capabilities"`
	ServerInfo struct {
		Name    string `json:"name"`
		Version string `json:"version,omitempty"`
	} `json:"serverInfo"`
}

const (
	syncWholeText      = 1
	quickFix           = "quickfix"
	codeNotInitialized = -32002
)

var severities = map[rule.Severity]int{rule.Error: 1, rule.Warning: 2, rule.Notice: 3}

type diagnostic struct {
	Range           textRange `json:"range"`
	Severity        int       `json:"severity"`
	Code            string    `json:"code,omitempty"`
	CodeDescription struct {
		Href string `json:"href"`
	} `json:"codeDescription,omitzero"`
	Source  string    `json:"source"`
	Message string    `json:"message"`
	Related []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type published struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type codeAction struct {
	Title       string       `json:"title"`
	Kind        string       `json:"kind"`
	Diagnostics []diagnostic `json:"diagnostics"`
	IsPreferred bool         `json:"isPreferred,omitempty"`
	Edit        struct {
		Changes map[string][]textEdit `json:"changes"`
	} `json:"edit"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type hover struct {
	Contents struct {
		Kind  string `json:"kind"`
		Value string `json:"value"`
	} `json:"contents"`
}

// pathOf returns the path that a URI names, or "" if it names no file on this machine.
func pathOf(uri string) string {
	address, err := url.Parse(uri)
	if err != nil || address.Scheme != "file" || address.Host != "" && address.Host != "localhost" {
		return ""
	}
	// On Windows the path reads /c:/folder.
	if drive := strings.TrimPrefix(address.Path, "/"); filepath.IsAbs(drive) {
		return filepath.Clean(drive)
	}
	if !filepath.IsAbs(address.Path) {
		return ""
	}
	return filepath.Clean(address.Path)
}

func uriOf(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}).String()
}
