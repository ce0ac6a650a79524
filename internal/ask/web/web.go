// Package web fetches documents from the hosts that matrixvet itself names, each
// address once a run.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/limit"
	"github.com/matrixvet/matrixvet/internal/base/memo"
)

// The hosts that may be given the token.
const (
	API = "api.github.com"
	Raw = "raw.githubusercontent.com"
)

// Options configure a Client.
type Options struct {
	// Mirrors maps a host to the URL that is asked in its place.
	Mirrors map[string]*url.URL
	// Token is a GitHub token, or "".
	Token string
}

// Client is safe for concurrent use.
type Client struct {
	Options
	http        http.Client
	slots       chan struct{}
	answers     memo.Table[Request, *Answer]
	open        Open
	history     *history
	onlyRecalls bool
}

// Waiting lists the hosts that have yet to answer.
func (c *Client) Waiting() []string { return c.open.Hosts() }

const maxInFlight = 16

// New returns a Client.
func New(options Options) *Client {
	return &Client{
		Options: options,
		http:    http.Client{CheckRedirect: checkRedirect},
		slots:   make(chan struct{}, maxInFlight),
		history: &history{outcomes: map[Request]outcome{}},
	}
}

// Request names a document.
type Request struct {
	// URL is the document's real address, whether or not a mirror serves it.
	URL    string
	Accept string
	// WithToken sends the token, if the host is one of GitHub's two.
	WithToken bool
}

// Answer is a whole answer, with any status.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Get fetches a document. Its error is a clause that is safe to print, such as
// "go.dev did not answer in time"; it never holds a mirror's address or the token.
func (c *Client) Get(ctx context.Context, r Request) (*Answer, error) {
	r.WithToken = r.WithToken && c.Token != ""
	return c.answers.Try(r, func() (*Answer, error) {
		known, ok := c.history.of(r)
		switch {
		case ok:
			return known.answer, known.err
		case c.onlyRecalls:
			return nil, ErrNotAsked
		}
		answer, err := c.fetch(ctx, r)
		c.history.add(r, outcome{answer, err})
		return answer, err
	})
}

func (c *Client) fetch(ctx context.Context, r Request) (*Answer, error) {
	address, err := url.Parse(r.URL)
	if err != nil {
		return nil, errors.New("the address is not valid")
	}
	defer c.open.Add(address.Host)()
	answer, err := c.get(ctx, r, address)
	// The raw host hides even a public file from a token that has expired or is not its own.
	if err == nil && answer.Status == http.StatusNotFound && r.WithToken && address.Host == Raw {
		answer, err = c.get(ctx, Request{URL: r.URL, Accept: r.Accept}, address)
	}
	if err != nil {
		return nil, explain(address.Host, err)
	}
	return answer, nil
}

func (c *Client) get(ctx context.Context, r Request, address *url.URL) (*Answer, error) {
	target := r.URL
	if mirror := c.Mirrors[address.Host]; mirror != nil {
		target = strings.TrimSuffix(mirror.String(), "/") + address.RequestURI()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "matrixvet")
	if r.Accept != "" {
		request.Header.Set("Accept", r.Accept)
	}
	if r.WithToken && (address.Host == API || address.Host == Raw) {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit.WebAnswer.Max)+1))
	if err == nil && len(body) > limit.WebAnswer.Max {
		err = limit.WebAnswer
	}
	return &Answer{response.StatusCode, response.Header, body}, err
}

var errElsewhere = errors.New("sent the request on to another host")

// checkRedirect stays on the host that was named, so the token may go along.
// GitHub answers for a renamed repository with such a redirect.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch first := earlier[0].URL; {
	case next.URL.Host != first.Host || next.URL.Scheme != first.Scheme:
		return errElsewhere
	case len(earlier) > limit.Redirects.Max:
		return limit.Redirects
	}
	return nil
}

func explain(host string, err error) error {
	var exceeded *limit.Limit
	var unresolved *net.DNSError
	switch {
	case errors.As(err, &exceeded):
		return fmt.Errorf("the answer of %s is %w", host, exceeded)
	case errors.Is(err, errElsewhere):
		return fmt.Errorf("%s %w", host, errElsewhere)
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return fmt.Errorf("%s did not answer in time", host)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the answer of %s was cut short", host)
	case errors.As(err, &unresolved):
		return fmt.Errorf("the name %s could not be looked up", host)
	}
	return fmt.Errorf("%s could not be reached", host)
}
