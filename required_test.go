package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matrixvet/matrixvet/internal/drive/cli"
)

func TestARefusalOfTheAPIGivesOneNoticeAndNoToken(t *testing.T) {
	const token, workflow = "ghp_s3cret", "on: pull_request\njobs: {test: {runs-on: ubuntu-latest, steps: [{run: 'true'}]}}\n"
	var asked atomic.Int32
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+token {
			asked.Add(1)
		}
		http.Error(w, "bad credentials: "+token, http.StatusUnauthorized)
	}))
	defer api.Close()
	check := func(files ...string) string {
		dir := repository(t, append(files, workflowPath, workflow, ".github/workflows/other.yml", workflow)...)
		var out strings.Builder
		args := append(website(t, nil), "--mirror=api.github.com="+api.URL, "--repository=acme/app", "--branch=main", "--fail-on=warning", dir)
		getenv := func(name string) string { return map[string]string{"GH_TOKEN": token}[name] }
		if code := cli.Run(t.Context(), args, cli.Process{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &out, Getenv: getenv}); code != 0 {
			t.Errorf("exit %d:\n%s", code, &out)
		}
		return out.String()
	}
	if out := check(); strings.Count(out, "[required-check]") != 1 || !strings.Contains(out, "GH_TOKEN") || strings.Contains(out, token) || asked.Swap(0) != 2 {
		t.Errorf("got\n%s", out)
	}
	if out := check(".github/matrixvet.yaml", "version: 1\nrules: {required-check: off}\n"); strings.Contains(out, "[required-check]") || asked.Load() != 0 {
		t.Errorf("with the rule off, GitHub was asked %d times:\n%s", asked.Load(), out)
	}
}
