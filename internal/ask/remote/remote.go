// Package remote fetches the actions and workflows of other repositories.
package remote

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/matrixvet/matrixvet/internal/ask/web"
	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/simulate/job"
)

const sideBySide = 16

// Files holds the answers of one run. It is safe for concurrent use, and its zero value is empty.
type Files struct {
	mutex   sync.Mutex
	answers job.Remote
}

// Fetch asks for the addresses that have no answer yet, side by side. Those past the
// limit on their number get that as their answer.
func (f *Files) Fetch(ctx context.Context, client *web.Client, addresses []string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.answers == nil {
		f.answers = job.Remote{}
	}
	var group sync.WaitGroup
	slots, fetched := make(chan struct{}, sideBySide), make([]*job.Fetched, len(addresses))
	for i, address := range addresses {
		if _, asked := f.answers[address]; asked {
			continue
		}
		f.answers[address] = job.Fetched{Err: limit.RemoteFiles}
		if len(f.answers) <= limit.RemoteFiles.Max {
			slots <- struct{}{}
			group.Go(func() {
				fetched[i] = new(fetch(ctx, client, address))
				<-slots
			})
		}
	}
	group.Wait()
	for i, answer := range fetched {
		if answer != nil {
			f.answers[addresses[i]] = *answer
		}
	}
}

func fetch(ctx context.Context, client *web.Client, address string) job.Fetched {
	switch answer, err := client.Get(ctx, web.Request{URL: address, WithToken: true}); {
	case err != nil:
		return job.Fetched{Err: err}
	case answer.Status == http.StatusNotFound:
		return job.Fetched{Err: fs.ErrNotExist}
	case answer.Status != http.StatusOK:
		return job.Fetched{Err: fmt.Errorf("%s answered with status %d", web.Raw, answer.Status)}
	case len(answer.Body) > limit.FileSize.Max:
		return job.Fetched{Err: fmt.Errorf("it is %w", limit.FileSize)}
	case !isWhatWasAsked(address, string(answer.Body)):
		return job.Fetched{Err: fmt.Errorf("%s answered with a page that is not that file", web.Raw)}
	default:
		return job.Fetched{Content: string(answer.Body)}
	}
}

// isWhatWasAsked tells an action's file from what a proxy serves in its place, such as a login page.
func isWhatWasAsked(address, content string) bool {
	name := path.Base(address)
	if name != "action.yml" && name != "action.yaml" {
		return !strings.HasPrefix(http.DetectContentType([]byte(content)), "text/html")
	}
	doc, err := source.Parse(source.NewFile(name, name, content))
	return err == nil && doc.Root.Get("runs").Is(source.Mapping)
}

// Of returns the answers that there are for some addresses.
func (f *Files) Of(addresses []string) job.Remote {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	known := job.Remote{}
	for _, address := range addresses {
		if answer, asked := f.answers[address]; asked {
			known[address] = answer
		}
	}
	return known
}
