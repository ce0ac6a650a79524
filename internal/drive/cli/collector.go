package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// TuneCollector puts off the first garbage collection until the heap is some
// 64 MB, which most runs never reach. After it, the usual pace applies.
func TuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The first collection is due at 4 MB times this percentage.
	debug.SetGCPercent(1600)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 100)
}
