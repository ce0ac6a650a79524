package github_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

func TestEndlessPagesOfRulesMeetTheLimit(t *testing.T) {
	required := ask(t, "main", "", func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "/rules/") {
			fmt.Fprint(w, `{"name": "main", "protected": false}`)
			return
		}
		w.Header().Set("Link", fmt.Sprintf(`<%s?page=%s1>; rel="next"`, r.URL.Path, r.URL.Query().Get("page")))
		fmt.Fprint(w, "[]")
	})
	if required.Failure == nil || !strings.Contains(required.Failure.Why, limit.RulePages.Name) {
		t.Errorf("got %+v", required)
	}
}
