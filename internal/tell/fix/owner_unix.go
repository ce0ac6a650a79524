//go:build unix

package fix

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters in a container, where we are root and the files are the user's.
func keepOwner(temp *os.File, original fs.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = temp.Chown(int(stat.Uid), int(stat.Gid)) // only root may, and only root needs to
	}
}
