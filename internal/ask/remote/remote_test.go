package remote

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
)

func serve(t *testing.T, handler http.HandlerFunc, count int) (client *web.Client, addresses []string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	for i := range count {
		addresses = append(addresses, fmt.Sprintf("https://%s/a/b/v1/%d", web.Raw, i))
	}
	return web.New(web.Options{Mirrors: map[string]*url.URL{web.Raw: {Scheme: "http", Host: server.Listener.Addr().String()}}}), addresses
}

func TestFilesAreFetchedSideBySide(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(3)
	client, addresses := serve(t, func(w http.ResponseWriter, r *http.Request) {
		// No request is answered until all are open.
		arrived.Done()
		arrived.Wait()
		fmt.Fprint(w, r.URL.Path)
	}, 3)
	var files Files
	files.Fetch(t.Context(), client, addresses)
	if got := files.Of(addresses[2:]); len(got) != 1 || got[addresses[2]].Content != "/a/b/v1/2" {
		t.Errorf("got %v", got)
	}
}

func TestEachFileIsAskedForOnceAndOnlySoMany(t *testing.T) {
	var asked atomic.Int64
	client, addresses := serve(t, func(http.ResponseWriter, *http.Request) { asked.Add(1) }, limit.RemoteFiles.Max+1)
	var files Files
	files.Fetch(t.Context(), client, []string{addresses[0], addresses[0]})
	files.Fetch(t.Context(), client, addresses)
	if last := files.Of(addresses)[addresses[len(addresses)-1]]; int(asked.Load()) != limit.RemoteFiles.Max || !errors.Is(last.Err, limit.RemoteFiles) {
		t.Errorf("%d requests, and the last file has %v", asked.Load(), last.Err)
	}
}
