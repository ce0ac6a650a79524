package registry

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// fakeNetwork resolves every name to one address, or to none, and returns a
// function that lists what was dialled. No socket is opened.
func fakeNetwork(t *testing.T, c *Client, address string) func() []string {
	dockerConfig(t, "{}")
	var mutex sync.Mutex
	var dialled []string
	unresolved := &net.DNSError{Name: "fake", IsNotFound: true}
	c.guard.proxy = func(*http.Request) (*url.URL, error) { return nil, nil }
	c.guard.resolve = func(context.Context, string, string) ([]netip.Addr, error) {
		if address == "" {
			return nil, unresolved
		}
		return []netip.Addr{netip.MustParseAddr(address)}, nil
	}
	c.guard.dial = func(_ context.Context, _, target string) (net.Conn, error) {
		mutex.Lock()
		defer mutex.Unlock()
		dialled = append(dialled, target)
		return nil, unresolved
	}
	return func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(dialled)
	}
}

func TestPrivateAddressesAreNotDialled(t *testing.T) {
	for _, address := range []string{
		"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0",
		"::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1",
	} {
		client := New(Options{})
		dialled := fakeNetwork(t, client, address)
		_, err := client.Digest(t.Context(), ref("registry.example/a:1"))
		wantFailure(t, err, Forbidden, "private address")
		if len(dialled()) > 0 {
			t.Errorf("%s: dialled %v", address, dialled())
		}
	}
}

func TestWhatIsDialled(t *testing.T) {
	proxy := &url.URL{Scheme: "http", Host: "10.0.0.9:3128"}
	for title, c := range map[string]struct {
		host, address string
		allow         []string
		proxy         *url.URL
		want          []string
	}{
		"the address that was checked": {"registry.example", "203.0.113.7", nil, nil, []string{"203.0.113.7:443"}},
		"an allowed host":              {"registry.example", "10.0.0.1", []string{"Registry.example"}, nil, []string{"registry.example:443"}},
		"not another port":             {"registry.example", "10.0.0.1", []string{"registry.example:5000"}, nil, nil},
		"a private proxy":              {"registry.example", "", nil, proxy, []string{proxy.Host}},
		"no private host by proxy":     {"registry.example", "10.0.0.1", nil, proxy, nil},
		"no odd address by proxy":      {"0x7f.1", "", nil, proxy, nil},
	} {
		client := New(Options{AllowHosts: c.allow})
		dialled := fakeNetwork(t, client, c.address)
		client.guard.proxy = func(*http.Request) (*url.URL, error) { return c.proxy, nil }
		_, _ = client.Digest(t.Context(), ref(c.host+"/a:1"))
		if !slices.Equal(dialled(), c.want) {
			t.Errorf("%s: dialled %v, want %v", title, dialled(), c.want)
		}
	}
}

func TestARedirectToAPrivateAddressIsNotFollowed(t *testing.T) {
	client, _ := start(t, on("/manifests/", status(307, "Location", "http://inner.example/x")))
	client.guard.proxy = func(*http.Request) (*url.URL, error) { return nil, nil }
	client.guard.resolve = func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.2")}, nil
	}
	_, err := client.Digest(t.Context(), ref("kindest/node:v1.33.1"))
	wantFailure(t, err, Forbidden, "inner.example is a private address")
}

func TestGivenCredentialsGoToTheirHostAlone(t *testing.T) {
	dockerConfig(t, "{}")
	client := New(Options{Credentials: map[string]Credential{DockerHub: {"u", "p"}, "quay.io": {"u", ""}}})
	for repository, anonymous := range map[string]bool{"kindest/node": false, "ghcr.io/a/b": true, "docker.io.example/a/b": true, "quay.io/a/b": true} {
		parsed, _ := name.NewRepository(repository)
		if auth, _ := client.authenticator(t.Context(), parsed); (auth == authn.Anonymous) != anonymous {
			t.Errorf("%s: got %v", repository, auth)
		}
	}
}
