package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// Tests must not depend on the developer's registry logins.
	if err := os.Setenv("DOCKER_CONFIG", "testdata/no-such-folder"); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"matrixvet": main})
}

// TestScripts gives each script a registry, as the flag $MIRROR and the URL
// $REGISTRY, and a registry that is down, as $DOWN.
func TestScripts(t *testing.T) {
	registry := nodeRegistry("library/postgres:17.6-alpine", "library/postgres:17.2-alpine", "library/postgres:17.7")
	server, down := httptest.NewServer(registry), httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	t.Cleanup(down.Close)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("DOCS", must(filepath.Abs("docs")))
			env.Setenv("REGISTRY", server.URL)
			// A host with no mirror is asked through this, and so never reached.
			env.Setenv("HTTPS_PROXY", down.URL)
			env.Setenv("MIRROR", "--mirror=docker.io="+server.URL)
			env.Setenv("DOWN", "--mirror=docker.io="+down.URL)
			env.Setenv("OLD_DIGEST", registry.Add("kindest/node:v1.33.7"))
			env.Setenv("NEW_DIGEST", registry.Add("kindest/node:v1.33.12"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE COMMAND... runs a program that must end with that code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec(args[1], args[2:]...); err != nil {
					got = err.Error()
				}
				if got != "exit status "+args[0] {
					ts.Fatalf("got %s, want %s", got, args[0])
				}
			},
			// expand FILE puts the environment's values into a file.
			"expand": func(ts *testscript.TestScript, _ bool, args []string) {
				text := strings.NewReplacer("$OLD_DIGEST", ts.Getenv("OLD_DIGEST"), "$NEW_DIGEST", ts.Getenv("NEW_DIGEST")).Replace(ts.ReadFile(args[0]))
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
			},
		},
	})
}
