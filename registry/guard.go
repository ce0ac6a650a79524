package registry

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// guard keeps requests away from private addresses: a workflow in a stranger's
// pull request can name any host.
type guard struct {
	allowed map[string]bool // host, or host:port
	resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	proxy   func(*http.Request) (*url.URL, error)

	direct, proxied *http.Transport
}

func newGuard() *guard {
	g := &guard{
		allowed: map[string]bool{},
		resolve: net.DefaultResolver.LookupNetIP,
		dial:    new(net.Dialer).DialContext,
		proxy:   http.ProxyFromEnvironment,
	}
	g.direct = &http.Transport{
		DialContext: g.dialPublic, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: maxInFlight,
		IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: 256 << 10,
	}
	g.proxied = g.direct.Clone()
	g.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return g.proxy(r) }
	// The user chose the proxy, so it may be at any address.
	g.proxied.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		return g.dial(ctx, network, address)
	}
	return g
}

func (g *guard) RoundTrip(r *http.Request) (*http.Response, error) {
	if proxy, err := g.proxy(r); proxy == nil && err == nil {
		return g.direct.RoundTrip(r)
	}
	// Behind a proxy, public names often do not resolve here at all.
	if host := r.URL.Hostname(); !g.allows(host, portOf(r.URL)) {
		addresses, _ := g.lookUp(r.Context(), host)
		if err := refusePrivate(host, addresses); err != nil {
			return nil, err
		}
	}
	return g.proxied.RoundTrip(r)
}

// dialPublic dials the very addresses that it checked, so that a second look-up
// cannot give another answer.
func (g *guard) dialPublic(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if g.allows(host, port) {
		return g.dial(ctx, network, address)
	}
	addresses, err := g.lookUp(ctx, host)
	if refusal := refusePrivate(host, addresses); refusal != nil {
		return nil, refusal
	}
	for _, ip := range addresses {
		var conn net.Conn
		attempt, cancel := context.WithTimeout(ctx, 3*time.Second)
		conn, err = g.dial(attempt, network, net.JoinHostPort(ip.Unmap().String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	if err == nil {
		err = &net.DNSError{Err: "no addresses", Name: host, IsNotFound: true}
	}
	return nil, err
}

func (g *guard) allows(host, port string) bool {
	host = strings.ToLower(host)
	return g.allowed[host] || g.allowed[net.JoinHostPort(host, port)]
}

func (g *guard) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	return g.resolve(ctx, "ip", host)
}

// Ranges that are not public, besides those that netip knows.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("fec0::/10"), netip.MustParsePrefix("::/96"),
}

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

func refusePrivate(host string, addresses []netip.Addr) error {
	// A proxy may read a name such as 0x7f.1 as an address.
	last := strings.ToLower(strings.TrimSuffix(host, "."))
	last = last[strings.LastIndexByte(last, '.')+1:]
	private := len(addresses) == 0 && (last == "localhost" || last == "" || last[0] >= '0' && last[0] <= '9')
	for _, ip := range addresses {
		ip = ip.Unmap().WithZone("")
		if nat64.Contains(ip) {
			bytes := ip.As16()
			ip = netip.AddrFrom4([4]byte(bytes[12:]))
		}
		private = private || !ip.IsGlobalUnicast() || ip.IsPrivate()
		for _, prefix := range reserved {
			private = private || prefix.Contains(ip)
		}
	}
	if private {
		return failure(Forbidden, "%s is a private address, which is not asked unless it is allowed", host)
	}
	return nil
}

func portOf(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Port()
	case u.Scheme == "http":
		return "80"
	}
	return "443"
}
