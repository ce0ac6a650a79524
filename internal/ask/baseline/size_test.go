package baseline

import (
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/limit"
)

func TestTheSizeOfABaseIsBounded(t *testing.T) {
	github := private()
	c := mustRead(t, github, github.Commit(files("large", strings.Repeat("x", 10_000))), files())
	before := limit.BaseSize.Max
	limit.BaseSize.Max = 5000
	t.Cleanup(func() { limit.BaseSize.Max = before })
	c.Prefetch([]string{"large"})
	if err := c.Err(); err == nil || !strings.Contains(err.Error(), limit.BaseSize.Name) {
		t.Errorf("got %v", err)
	}
}
