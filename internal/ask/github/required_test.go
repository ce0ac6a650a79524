package github_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/github"
	"github.com/matrixvet/matrixvet/internal/ask/web"
)

const token = "s3cret"

func ask(t *testing.T, branch, token string, serve http.HandlerFunc) github.Required {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	mirror, _ := url.Parse(server.URL)
	client := web.New(web.Options{Mirrors: map[string]*url.URL{web.API: mirror}, Token: token})
	return github.AskRequired(t.Context(), client, github.Branch{Repository: "acme/app", Name: branch})
}

func names(r github.Required) string {
	var all []string
	for _, check := range r.Checks {
		all = append(all, check.Name+"@"+check.App)
	}
	return strings.Join(all, " ")
}

func rules(check string) string {
	return `[{"type": "deletion"}, {"type": "required_status_checks", "parameters": {"required_status_checks": [` + check + `]}}]`
}

// bystander is a server that no request may reach.
func bystander(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another host was asked for %s", r.URL) }))
	t.Cleanup(server.Close)
	return server.URL
}

func TestEveryPageOfTheDefaultBranchIsRead(t *testing.T) {
	other := bystander(t)
	got := ask(t, "", token, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			t.Errorf("%s came without the token", r.URL)
		}
		switch r.URL.RequestURI() {
		case "/repos/acme/app":
			fmt.Fprint(w, `{"default_branch": "v1/a#b"}`)
		case "/repos/acme/app/rules/branches/v1/a%23b?per_page=100":
			w.Header().Set("Link", `<`+other+`/x?per_page=100&page=9>; rel="last", <`+other+`/x?per_page=100&page=2>; rel="next"`)
			fmt.Fprint(w, rules(`{"context": "a", "integration_id": 7}`))
		case "/repos/acme/app/rules/branches/v1/a%23b?per_page=100&page=2":
			fmt.Fprint(w, rules(`{"context": "b"}`))
		case "/repos/acme/app/branches/v1/a%23b":
			fmt.Fprint(w, `{"protection": {"required_status_checks": {"contexts": ["c", "d"], "checks": [{"context": "c", "app_id": null}]}}}`)
		default:
			http.NotFound(w, r)
		}
	})
	if got.Failure != nil || names(got) != "a@7 b@ c@ d@" || got.Branch.Name != "v1/a#b" || !got.Branch.Default {
		t.Errorf("got %+v", got)
	}
}

func TestFailuresSayWhy(t *testing.T) {
	for _, c := range []struct {
		status                    int
		token, header, body, want string
	}{
		{404, "", "", "", "without a token"},
		{404, token, "", "", "to this token"},
		{401, token, "", token, "does not accept"},
		{403, token, "", "", "refused"},
		{403, "", "X-Ratelimit-Remaining: 0", "", "rate limit for requests without"},
		{429, token, "", "", "used up"},
		{502, token, "", "", "status 502"},
		{200, token, "", "<html>", "not in the form"},
		{302, token, "Location: " + bystander(t), "", "another host"},
	} {
		got := ask(t, "main", c.token, func(w http.ResponseWriter, _ *http.Request) {
			if name, text, ok := strings.Cut(c.header, ": "); ok {
				w.Header().Set(name, text)
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if f := got.Failure; f == nil || !strings.Contains(f.Why, c.want) || f.Cure == "" || strings.Contains(f.Why+f.Cure, token) {
			t.Errorf("%+v gives %+v", c, f)
		}
	}
}

func TestOneSourceCountsWithoutTheOther(t *testing.T) {
	for _, c := range []struct {
		rules  http.HandlerFunc
		failed bool
	}{
		{func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "Upgrade to GitHub Pro", http.StatusForbidden)
		}, false},
		{func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no", http.StatusForbidden) }, true},
		{func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", `</?page=2>; rel="next"`)
			fmt.Fprint(w, "[]")
		}, true},
	} {
		got := ask(t, "main", "", func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/rules/") {
				c.rules(w, r)
			} else {
				fmt.Fprint(w, `{"protection": {"required_status_checks": {"contexts": ["a"]}}}`)
			}
		})
		if names(got) != "a@" || (got.Failure != nil) != c.failed {
			t.Errorf("got %s and %+v", names(got), got.Failure)
		}
	}
}
