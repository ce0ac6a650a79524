//go:build ignore

// This program stands in for GitHub's two hosts in .ci/e2e, on loopback. The API holds one
// private repository, whose base commit has the files of BASE. The other host serves RAW. It
// writes to DIR the event of a pull request and the certificate to trust, and logs each request.
//
//	github DIR TOKEN BASE RAW
package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/matrixvet/matrixvet/internal/ask/baseline/fakegithub"
	"github.com/matrixvet/matrixvet/internal/ask/web"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	dir, token, base, raw := os.Args[1], os.Args[2], os.Args[3], os.Args[4]
	github := &fakegithub.GitHub{
		Repository: "acme/app",
		Token:      token,
		Required:   map[string][]string{"main": {"test (windows-latest, 1.23)"}},
	}
	event := fmt.Sprintf(`{"pull_request": {"base": {"ref": "main", "sha": %q}, "head": {"ref": "topic"}}}`, github.Commit(os.DirFS(base)))

	public, private, err := ed25519.GenerateKey(rand.Reader)
	check(err)
	template := &x509.Certificate{DNSNames: []string{web.API, web.Raw}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(err)
	listener, err := tls.Listen("tcp", "127.0.0.1:443", &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}})
	check(err)

	check(os.Mkdir(filepath.Join(dir, "trust"), 0o755))
	check(os.WriteFile(filepath.Join(dir, "trust", "github.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o644))
	check(os.WriteFile(filepath.Join(dir, "event.json"), []byte(event), 0o644))
	check(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		log.Print(r.URL)
		if r.Host == web.Raw {
			http.FileServer(http.Dir(raw)).ServeHTTP(w, r)
		} else {
			github.ServeHTTP(w, r)
		}
	})))
}
