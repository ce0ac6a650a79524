package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The simulator makes much garbage and keeps little. At the usual pace, a heap of a few
// megabytes would be collected hundreds of times.
const (
	roomyHeap = 80 << 20
	// The collector never aims lower than this, times its percentage over 100.
	leastHeap = 4 << 20
	// The runtime needs about this much beside the heap.
	overhead = 30 << 20
)

// TuneCollector lets the heap grow to roomyHeap between collections, or by half of what is live if that is more.
func TuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	kept := max(leastHeap, int(live[0].Value.Uint64()))
	debug.SetGCPercent(max(50, 100*(roomyHeap-kept)/kept))
	// A high percentage is far too much if more is live next time, and it holds until this runs again.
	debug.SetMemoryLimit(int64(max(roomyHeap, 2*kept) + overhead))
	// This runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) { TuneCollector() }, struct{}{})
}
