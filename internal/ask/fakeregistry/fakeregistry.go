// Package fakeregistry is a registry in memory, for the tests and the demo. The
// shipped binary does not import it.
package fakeregistry

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Registry answers as Docker Hub does: it wants a token, says 401 for a
// repository that it lacks, and pages its tag lists.
type Registry struct {
	mutex     sync.Mutex
	tags      map[string]map[string]string
	documents map[string]document
	requests  []*http.Request
}

type document struct{ mediaType, body string }

const pageSize = 10

// New returns a registry that holds the given images, each as Add takes it.
func New(images ...string) *Registry {
	r := &Registry{tags: map[string]map[string]string{}, documents: map[string]document{}}
	for _, image := range images {
		r.Add(image)
	}
	return r
}

// Add publishes "repository:tag", or such as "repository:tag=amd64,arm/v7" for other
// architectures than amd64 and arm64. It returns the digest.
func (r *Registry) Add(image string) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	image, only, _ := strings.Cut(image, "=")
	repository, tag, _ := strings.Cut(image, ":")
	manifest := func(platform string) (digest, descriptor string) {
		architecture, variant, _ := strings.Cut(platform, "/")
		_, config := r.store("application/vnd.oci.image.config.v1+json", fmt.Sprintf(`{"os":"linux","architecture":%q,"author":%q}`, architecture, image))
		digest, descriptor = r.store("application/vnd.oci.image.manifest.v1+json", `{"schemaVersion":2,"layers":[],"config":{`+config+`}}`)
		return digest, fmt.Sprintf(`{%s,"platform":{"os":"linux","architecture":%q,"variant":%q}}`, descriptor, architecture, variant)
	}
	digest, _ := manifest(only)
	if all := strings.Split(cmp.Or(only, "amd64,arm64"), ","); len(all) > 1 {
		for i := range all {
			_, all[i] = manifest(all[i])
		}
		digest, _ = r.store("application/vnd.oci.image.index.v1+json", `{"schemaVersion":2,"manifests":[`+strings.Join(all, ",")+`]}`)
	}
	if r.tags[repository] == nil {
		r.tags[repository] = map[string]string{}
	}
	r.tags[repository][tag] = digest
	return digest
}

func (r *Registry) store(mediaType, body string) (digest, descriptor string) {
	digest = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(body)))
	r.documents[digest] = document{mediaType, body}
	return digest, fmt.Sprintf(`"mediaType":%q,"digest":%q,"size":%d`, mediaType, digest, len(body))
}

// Requests returns those received so far whose "METHOD /path" matches a pattern.
func (r *Registry) Requests(pattern string) []*http.Request {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	wanted := regexp.MustCompile(pattern)
	return slices.DeleteFunc(slices.Clone(r.requests), func(q *http.Request) bool {
		return !wanted.MatchString(q.Method + " " + q.URL.Path)
	})
}

var route = regexp.MustCompile(`^/v2/(.+)/(manifests|blobs|tags)/([^/]+)$`)

func (r *Registry) ServeHTTP(w http.ResponseWriter, q *http.Request) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.requests = append(r.requests, q)
	match := route.FindStringSubmatch(q.URL.Path)
	switch {
	case q.URL.Path == "/token":
		send(w, document{"application/json", `{"token":"t0ken"}`})
	case match == nil || r.tags[match[1]] == nil || q.Header.Get("Authorization") != "Bearer t0ken":
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/token",service="fake"`, q.Host))
		w.WriteHeader(http.StatusUnauthorized)
	case match[2] == "tags":
		r.list(w, q, match[1])
	default:
		digest := match[3]
		if tagged, ok := r.tags[match[1]][digest]; ok {
			digest = tagged
		}
		if found, ok := r.documents[digest]; ok {
			w.Header().Set("Docker-Content-Digest", digest)
			send(w, found)
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	}
}

func (r *Registry) list(w http.ResponseWriter, q *http.Request, repository string) {
	last := q.URL.Query().Get("last")
	tags := slices.DeleteFunc(slices.Sorted(maps.Keys(r.tags[repository])), func(tag string) bool { return tag <= last })
	if len(tags) > pageSize {
		tags = tags[:pageSize]
		w.Header().Set("Link", fmt.Sprintf(`<%s?last=%s>; rel="next"`, q.URL.Path, tags[pageSize-1]))
	}
	list, _ := json.Marshal(tags) // strings always marshal
	send(w, document{"application/json", `{"tags":` + string(list) + `}`})
}

func send(w http.ResponseWriter, d document) {
	w.Header().Set("Content-Type", d.mediaType)
	w.Header().Set("Content-Length", fmt.Sprint(len(d.body)))
	_, _ = w.Write([]byte(d.body)) // a client that hung up needs no answer
}
