// Command matrixvet tells you when a GitHub Actions matrix will not run what you
// think it runs.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/matrixvet/matrixvet/internal/drive/cli"
)

// version is set by the release build.
var version string

func main() {
	cli.TuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal ends the run once no file is being written; a second kills.
	context.AfterFunc(ctx, stop)
	process := cli.Process{
		Stdin:   os.Stdin,
		Stdout:  os.Stdout,
		Stderr:  os.Stderr,
		Getenv:  os.Getenv,
		Version: buildVersion(),
	}
	os.Exit(cli.Run(ctx, os.Args[1:], process))
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
