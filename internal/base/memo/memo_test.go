package memo

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
)

func TestWorkIsDoneOnceForAllCallers(t *testing.T) {
	var table Table[string, int32]
	var runs atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := table.Get("key", func() int32 { return runs.Add(1) }); got != 1 {
				t.Errorf("got the result of run %d", got)
			}
		})
	}
	group.Wait()
}

func TestAFailureIsRememberedToo(t *testing.T) {
	var table Table[string, int]
	refused := errors.New("refused")
	for i, answer := range []error{refused, nil} {
		got, err := table.Try("key", func() (int, error) { return i, answer })
		if got != 0 || !errors.Is(err, refused) {
			t.Errorf("got %d and %v", got, err)
		}
	}
}

func TestAPanicReachesEveryCaller(t *testing.T) {
	var table Table[string, int]
	for range 2 {
		func() {
			defer func() {
				if recover() == nil {
					t.Error("a caller got a value that was never computed")
				}
			}()
			table.Get("key", func() int { panic("broken") })
		}()
	}
}
