package target

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"truegreen/loop/config"
)

const (
	maxBodyBytes = 16 << 20
	maxRedirects = 5
	// maxWaits is how often a request is put off for a busy server.
	maxWaits       = 3
	maxWaitSeconds = 30
)

// client makes a description's requests. It has no time limit but the context's.
type client struct {
	base    *url.URL
	headers map[string]string
	http    *http.Client
	// secrets holds what must not be quoted from a response or an error.
	secrets *Secrets
}

type response struct {
	status int
	body   []byte
	// retryAfter is the server's own word on when to ask again.
	retryAfter string
}

func (r response) ok() bool { return r.status/100 == 2 }

// asksForPatience is true for a gateway's errors only where asking again cannot do a thing twice.
func (r response) asksForPatience(method string) bool {
	return r.status == http.StatusTooManyRequests || method == http.MethodGet && r.status >= http.StatusBadGateway && r.status <= http.StatusGatewayTimeout
}

func newClient(description config.HTTP, v values, secrets *Secrets) (*client, error) {
	c := &client{headers: description.Headers, secrets: secrets}
	for _, p := range placeholders(description) {
		if _, secret := p.Variable(); !secret {
			continue
		}
		value, err := v.find(p)
		if err != nil {
			return nil, err
		}
		if value.Str != p.Fallback {
			secrets.add(value.Str)
		}
	}
	address, _, err := v.text(description.URL, verbatim)
	if err != nil {
		return nil, err
	}
	if c.base, err = url.Parse(address); err != nil || c.base.Host == "" || c.base.Scheme != "http" && c.base.Scheme != "https" {
		return nil, outagef(`the target's "url", %s, does not give an HTTP address. Write one such as "http://127.0.0.1:8080"`, description.URL)
	}
	c.http = &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment}, CheckRedirect: c.checkRedirect}
	return c, nil
}

func (c *client) checkRedirect(next *http.Request, before []*http.Request) error {
	switch {
	case next.URL.Host != c.base.Host || next.URL.Scheme != c.base.Scheme:
		return fmt.Errorf(`it redirects to %s://%s, which is not followed; if that is the product, put it in "url"`, next.URL.Scheme, next.URL.Host)
	case len(before) > maxRedirects:
		return errors.New("it keeps redirecting")
	}
	return nil
}

// make gives the response, whatever its status. It waits a few times for a server that is busy.
func (c *client) make(ctx context.Context, next call) (response, error) {
	for waits := 0; ; waits++ {
		got, err := c.once(ctx, next)
		if err != nil || !got.asksForPatience(next.method) || waits == maxWaits {
			return got, err
		}
		seconds, err := strconv.Atoi(got.retryAfter)
		if err != nil {
			seconds = 1 << waits
		}
		if err := pause(ctx, time.Duration(min(seconds, maxWaitSeconds))*time.Second); err != nil {
			return got, fmt.Errorf("%s: %w", c.account(next, got), err)
		}
	}
}

func (c *client) once(ctx context.Context, next call) (response, error) {
	request, err := http.NewRequestWithContext(ctx, next.method, c.address(next.path), bytes.NewReader(next.body))
	if err != nil {
		return response{}, outagef("%s is not a valid request. Correct its method and path", next.label)
	}
	request.Header, request.Host = next.header, next.header.Get("Host")
	got, err := c.http.Do(request)
	if err != nil {
		return response{}, c.explain(ctx, next, err)
	}
	defer func() { _ = got.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(got.Body, maxBodyBytes+1))
	if err != nil {
		return response{}, c.explain(ctx, next, err)
	} else if len(body) > maxBodyBytes {
		return response{}, fmt.Errorf("the response to %s is over %d MB", next.label, maxBodyBytes>>20)
	}
	return response{got.StatusCode, bytes.TrimPrefix(body, []byte("\ufeff")), got.Header.Get("Retry-After")}, nil
}

// address adds a path to the base. Nothing in the path can change the host, and the base's own query is kept.
func (c *client) address(path string) string {
	base := *c.base
	path, query, _ := strings.Cut(path, "?")
	query, base.RawQuery, base.Fragment = strings.Trim(base.RawQuery+"&"+query, "&"), "", ""
	address := base.String()
	if path != "" {
		address = strings.TrimSuffix(address, "/") + "/" + strings.TrimPrefix(path, "/")
	}
	return strings.TrimSuffix(address+"?"+query, "?")
}

// explain tells a product that is not there from one that fails once it is reached.
func (c *client) explain(ctx context.Context, next call, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The wrapper quotes the whole address.
	}
	network, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("%s had no response in time: %w", next.label, ctx.Err())
	case untrusted, errors.Is(err, http.ErrSchemeMismatch), network != nil && (network.Op == "dial" || network.Op == "proxyconnect"):
		return outagef(`cannot reach the target at %s (%s). Start it, name its service in the layer's "needs", or correct "url"`, c.base.Host, c.quote(err.Error()))
	}
	return fmt.Errorf("%s failed: %s", next.label, c.quote(err.Error()))
}

// refusal is the error for a status other than 2xx.
func (c *client) refusal(next call, got response) error {
	switch said := c.account(next, got); got.status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired:
		return outagef(`%s. Check the secrets in the target's "headers"`, said)
	case http.StatusTooManyRequests:
		return outagef("%s. Play fewer scenarios at once, or try later", said)
	default:
		return errors.New(said)
	}
}

func (c *client) account(next call, got response) string {
	return strings.TrimSuffix(fmt.Sprintf("%s gave %d %s: %s", next.label, got.status, http.StatusText(got.status), c.quote(string(got.body))), ": ")
}

func (c *client) quote(text string) string { return excerpt(c.secrets.Hide(text)) }

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
