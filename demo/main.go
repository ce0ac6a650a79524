// Command demo checks the workflows in ./example and go.txtar against a registry that
// it starts in-process, so it needs no network. Arguments go to matrixvet, as in
// `go run ./demo --diff`. It works on a copy, so --fix changes nothing here.
package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/matrixvet/matrixvet/internal/ask/fakeregistry"
	"github.com/matrixvet/matrixvet/internal/drive/cli"
)

var (
	//go:embed all:example
	files embed.FS
	//go:embed tags.txt
	tags string
	// This one is an archive, since a folder with a go.mod cannot be embedded.
	//go:embed go.txtar
	goExample []byte
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() error {
	registry := fakeregistry.New()
	for tag := range strings.FieldsSeq(tags) {
		registry.Add("kindest/node:" + tag)
	}
	server := httptest.NewServer(registry)
	defer server.Close()

	dir, err := os.MkdirTemp("", "matrixvet-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	example, err := fs.Sub(files, "example")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, example); err != nil {
		return err
	}
	if err := txtar.Write(txtar.Parse(goExample), dir); err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	args := append([]string{"--mirror", "docker.io=" + server.URL}, os.Args[1:]...)
	code := cli.Run(context.Background(), args, cli.Process{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Version: "demo"})
	// Findings are what the demo is for, so only a failure to run fails it.
	if code > 1 {
		return fmt.Errorf("matrixvet exited with %d", code)
	}
	return nil
}
