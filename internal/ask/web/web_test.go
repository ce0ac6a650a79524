package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

const token = "made-up-token"

// served returns a client for which one handler stands in for three hosts, each under its own name.
func served(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	mirrors := map[string]*url.URL{}
	for _, host := range []string{API, Raw, "go.dev"} {
		mirrors[host] = &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), Path: "/" + host + "/"}
	}
	return New(Options{Mirrors: mirrors, Token: token})
}

func TestAMirrorGetsThePathAndTheQuery(t *testing.T) {
	c := served(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprint(w, r.URL.RequestURI(), " ", r.Header.Get("Accept"))
	})
	answer, err := c.Get(t.Context(), Request{URL: "https://go.dev/dl/?mode=json", Accept: "application/json"})
	if err != nil || answer.Status != http.StatusTeapot || string(answer.Body) != "/go.dev/dl/?mode=json application/json" {
		t.Errorf("got %+v and %v", answer, err)
	}
}

func TestAnAddressIsFetchedOnce(t *testing.T) {
	var requests atomic.Int32
	c := served(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, requests.Add(1)) })
	var group sync.WaitGroup
	for range 2 * maxInFlight {
		group.Go(func() {
			if answer, err := c.Get(t.Context(), Request{URL: "https://go.dev/dl/"}); err != nil || string(answer.Body) != "1" {
				t.Errorf("got %+v and %v", answer, err)
			}
		})
	}
	group.Wait()
}

func TestTheTokenGoesOnlyWhereItIsMeantTo(t *testing.T) {
	c := served(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/moved") {
			http.Redirect(w, r, "page", http.StatusFound)
			return
		}
		fmt.Fprint(w, r.Header.Get("Authorization"))
	})
	for request, want := range map[Request]string{
		{URL: "https://" + API + "/page", WithToken: true}:  "Bearer " + token,
		{URL: "https://" + Raw + "/page", WithToken: true}:  "Bearer " + token,
		{URL: "https://" + API + "/page"}:                   "",
		{URL: "https://go.dev/page", WithToken: true}:       "",
		{URL: "https://" + API + "/moved", WithToken: true}: "Bearer " + token,
	} {
		if answer, err := c.Get(t.Context(), request); err != nil || string(answer.Body) != want {
			t.Errorf("%+v: got %+v and %v", request, answer, err)
		}
	}
}

func TestOnlyTheRawHostIsAskedAgainWithoutTheToken(t *testing.T) {
	c := served(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			http.NotFound(w, r)
		}
	})
	for host, want := range map[string]int{Raw: http.StatusOK, API: http.StatusNotFound} {
		answer, err := c.Get(t.Context(), Request{URL: "https://" + host + "/page", WithToken: true})
		if err != nil || answer.Status != want {
			t.Errorf("%s: got %+v and %v", host, answer, err)
		}
	}
}

func TestAFailureNamesTheHostAndNotItsMirror(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	for want, handler := range map[string]http.HandlerFunc{
		"go.dev sent the request on to another host": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other.URL, http.StatusFound) },
		"the answer of go.dev is " + limit.Redirects.Error(): func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		},
		"the answer of go.dev is " + limit.WebAnswer.Error(): func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, strings.Repeat("x", limit.WebAnswer.Max+1))
		},
		"the answer of go.dev was cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "[")
		},
		"go.dev could not be reached": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		if answer, err := served(t, handler).Get(t.Context(), Request{URL: "https://go.dev/dl/"}); answer != nil || err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestASilentHostIsGivenUpOn(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := served(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := c.Get(ctx, Request{URL: "https://go.dev/dl/"}); err == nil || err.Error() != "go.dev did not answer in time" {
		t.Errorf("got %v", err)
	}
}

func TestTheClockRunsOnlyWhileAQuestionIsOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock := Clock{Timeout: 10 * time.Second}
		var group sync.WaitGroup
		for _, wait := range []time.Duration{3 * time.Second, 4 * time.Second} {
			group.Go(func() { clock.Within(t.Context(), func(context.Context) { time.Sleep(wait) }) })
		}
		group.Wait()
		time.Sleep(time.Hour)
		clock.Within(t.Context(), func(ctx context.Context) {
			if deadline, _ := ctx.Deadline(); time.Until(deadline) != 6*time.Second {
				t.Errorf("%v is left", time.Until(deadline))
			}
			<-ctx.Done()
		})
		clock.Within(t.Context(), func(ctx context.Context) {
			if ctx.Err() == nil {
				t.Error("there is time left after the deadline")
			}
		})
	})
}
