package baseline

import (
	"crypto/sha1"
	"fmt"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

// content returns a file's bytes, or a link's target.
func (c *Commit) content(name string, n *node) ([]byte, error) {
	if n.size > int64(limit.FileSize.Max) {
		// Only the length matters: the file will be refused for it.
		return make([]byte, limit.FileSize.Max+1), nil
	}
	// The hash decides, so it does no harm that an earlier step may have changed the workspace.
	if local, err := c.workspace.Blob(name); err == nil && blobID(local) == n.id {
		return local, nil
	}
	return c.blobs.Try(n.id, func() ([]byte, error) {
		// encoding/json undoes the base64, line breaks and all.
		blob, err := fetch[struct{ Content []byte }](c, "blobs", n.id, "")
		if err == nil && blobID(blob.Content) != n.id {
			err = c.fail(errMalformed)
		}
		return blob.Content, err
	})
}

// blobID is the name that Git gives to a file's content.
func blobID(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return fmt.Sprintf("%x", hash.Sum(nil))
}
