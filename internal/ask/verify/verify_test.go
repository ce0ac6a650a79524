package verify_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
	"github.com/matrixvet/matrixvet/internal/ask/verify"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/drive/check"
	"github.com/matrixvet/matrixvet/internal/drive/check/checktest"
	"github.com/matrixvet/matrixvet/registry"
)

const everything = verify.Existence | verify.NearestTag | verify.DigestOwner | verify.Platforms

func newHub() *fakeregistry.Registry {
	return fakeregistry.New("kindest/node:v1.33.7", "kindest/node:v1.33.12", "kindest/node:v1.34.11", "library/mysql:5.7=amd64")
}

func reference(t *testing.T, text string) registry.Reference {
	ref, err := registry.ParseReference(text)
	if err != nil {
		t.Fatal(err)
	}
	return ref
}

func ask(t *testing.T, hub http.Handler, image string, wanted verify.Want) verify.Verdict {
	ref := reference(t, image)
	return checktest.Online(t, hub).Verifier.Ask(t.Context(), verify.Questions{ref: wanted})[ref]
}

func TestVerdicts(t *testing.T) {
	hub := newHub()
	digest := hub.Add("kindest/node:v1.33.12")
	for _, c := range []struct {
		image  string
		wanted verify.Want
		want   verify.Verdict
	}{
		{"kindest/node:v1.33.12", verify.NearestTag, verify.Verdict{Status: verify.Found}},
		{"kindest/node:v1.33.13", verify.NearestTag, verify.Verdict{Status: verify.Missing, Nearest: "v1.33.12", Sure: true}},
		{"kindest/node:v1.33.13", verify.Existence, verify.Verdict{Status: verify.Missing}},
		{"kindest/node@sha256:" + strings.Repeat("0", 64), everything, verify.Verdict{Status: verify.Missing}},
		{"kindest/node:v1.33.12@" + digest, verify.DigestOwner, verify.Verdict{Status: verify.Found, Owner: "v1.33.12"}},
		{"kindest/node:v1.34.11@" + digest, verify.DigestOwner, verify.Verdict{Status: verify.Found, Owner: "v1.33.12"}},
		{"kindest/node:v1.34.11@" + digest, verify.Existence, verify.Verdict{Status: verify.Found}},
		{"mysql:5.7", verify.Platforms, verify.Verdict{Status: verify.Found, Platforms: []string{"linux/amd64"}}},
		{"kindset/node:v1.33.12", everything, verify.Verdict{Status: verify.Unverified}},
	} {
		got := ask(t, hub, c.image, c.wanted)
		if (got.Err == nil) != (got.Status == verify.Found) || got.Denied() != (got.Status == verify.Unverified) {
			t.Errorf("%s is %s, with the error %v", c.image, got.Status, got.Err)
		}
		if got.Err = nil; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.image, got, c.want)
		}
	}
}

// refusing answers with a status where a path holds some text.
func refusing(hub http.Handler, text string, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, text) {
			w.WriteHeader(status)
			return
		}
		hub.ServeHTTP(w, r)
	}
}

func TestOnlyTheRegistrysOwnWordMakesAnImageMissing(t *testing.T) {
	for path, status := range map[string]int{"/token": http.StatusNotFound, "/manifests/": http.StatusBadRequest, "/": http.StatusForbidden} {
		if got := ask(t, refusing(newHub(), path, status), "kindest/node:v1.33.13", everything); got.Status != verify.Unverified {
			t.Errorf("HTTP %d for %s gives %+v", status, path, got)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	ref := reference(t, "kindest/node:v1.33.13")
	if got := checktest.Online(t, newHub()).Verifier.Ask(ctx, verify.Questions{ref: everything})[ref]; got.Status != verify.Unverified {
		t.Errorf("with no time left, got %+v", got)
	}
}

func TestWithoutATagListOnlyTheSpellingIsSure(t *testing.T) {
	hub := refusing(newHub(), "/tags/list", http.StatusForbidden)
	if got := ask(t, hub, "kindest/node:1.33.12", verify.NearestTag); got.Nearest != "v1.33.12" || !got.Sure {
		t.Errorf("got %+v", got)
	}
	if got := ask(t, hub, "kindest/node:v1.33.13", verify.NearestTag); got.Status != verify.Missing || got.Sure {
		t.Errorf("got %+v", got)
	}
}

func TestEachQuestionIsAskedOnce(t *testing.T) {
	hub := newHub()
	v := checktest.Online(t, hub).Verifier
	questions := verify.Questions{reference(t, "kindest/node:v1.33.13"): verify.NearestTag, reference(t, "kindest/node:v1.34.12"): verify.NearestTag}
	v.Ask(t.Context(), questions)
	asked := len(hub.Requests(""))
	if again := v.Ask(t.Context(), questions); len(again) != 2 || len(hub.Requests("")) != asked || len(hub.Requests("/tags/list")) != 1 {
		t.Errorf("%d requests became %d, of which %d for the tag list", asked, len(hub.Requests("")), len(hub.Requests("/tags/list")))
	}
}

func TestImagesPastTheLimitAreUnverified(t *testing.T) {
	questions := verify.Questions{}
	for i := range limit.Images.Max + 1 {
		questions[reference(t, fmt.Sprintf("kindest/node:%05d", i))] = verify.Existence
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	verdicts := checktest.Online(t, newHub()).Verifier.Ask(ctx, questions)
	maps.DeleteFunc(verdicts, func(_ registry.Reference, v verify.Verdict) bool { return !errors.Is(v.Err, limit.Images) })
	if last := reference(t, fmt.Sprintf("kindest/node:%05d", limit.Images.Max)); len(verdicts) != 1 || verdicts[last].Status != verify.Unverified {
		t.Errorf("got %v", verdicts)
	}
}

func TestAQuestionHoldsOnlyWhatApplies(t *testing.T) {
	w := checktest.Plan(t, new(check.Checker), `jobs:
  intel: {runs-on: ubuntu-24.04, container: "mysql:8.4"}
  arm: {runs-on: ubuntu-24.04-arm, container: "mysql:5.7"}
  invalid: {runs-on: ubuntu-24.04-arm, container: "MySQL:5.7"}
`)[0]
	questions := verify.Questions{}
	questions.Add(w, verify.Platforms|verify.DigestOwner)
	if want := (verify.Questions{reference(t, "mysql:5.7"): verify.Platforms}); !maps.Equal(questions, want) {
		t.Errorf("got %v", questions)
	}
	var offline *verify.Verifier
	for image := range w.Images() {
		if got := offline.Ask(t.Context(), questions).Of(image).Status; (got == verify.Invalid) != (image.Invalid != nil) || got != verify.Invalid && got != verify.Skipped {
			t.Errorf("offline, %s is %s", image.Ref, got)
		}
	}
}
