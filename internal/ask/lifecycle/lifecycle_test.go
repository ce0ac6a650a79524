package lifecycle

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"testing"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/knowledge"
)

func TestLists(t *testing.T) {
	releases := map[string]string{
		"dotnet": `{"name": "11", "releaseDate": "2026-06-02"}, {"name": "10", "eolFrom": "2026-06-01", "isEol": true},
			{"name": "8", "eolFrom": "2026-05-31"}, {"name": "3.1", "eolFrom": null, "isEol": true, "latest": {"name": "3.1.9"}}`,
		"oracle-jdk":      `{"name": "11", "eolFrom": "2023-09-30"}, {"name": "9", "eolFrom": "2018-03-20"}`,
		"eclipse-temurin": `{"name": "11", "eolFrom": "2027-10-31"}`,
		"ruby":            ``,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		list, served := releases[path.Base(r.URL.Path)]
		if !served {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprintf(w, `{"result": {"releases": [%s]}}`, list)
	}))
	defer server.Close()
	client := web.New(web.Options{Mirrors: map[string]*url.URL{Host: {Scheme: "http", Host: server.Listener.Addr().String()}}})
	for language, want := range map[*knowledge.Language]string{
		knowledge.DotNet: "{[{3.1 ended  3.1.9} {8.0 ended 2026-05-31 } {10.0 supported 2026-06-01 }] <nil>}",
		knowledge.Java:   "{[{9 ended 2018-03-20 } {11 supported 2027-10-31 }] <nil>}",
		knowledge.Ruby:   "{[] the answer of endoflife.date is no list of releases}",
		knowledge.Go:     "{[] endoflife.date answered with status 429}",
	} {
		lists := Ask(t.Context(), client, []*knowledge.Language{language}, time.Date(2026, 6, 1, 23, 0, 0, 0, time.UTC))
		if got := fmt.Sprint(lists[language]); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
