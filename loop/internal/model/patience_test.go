package model

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ollama/ollama/api"
)

// overnight is a server that takes ten hours over each reply.
type overnight struct{}

func (overnight) RoundTrip(request *http.Request) (*http.Response, error) {
	select {
	case <-request.Context().Done():
		return nil, request.Context().Err()
	case <-time.After(10 * time.Hour):
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"message": {"content": "hello"}, "done": true}`))}, nil
	}
}

func TestTheCallersLimitIsTheOnlyOne(t *testing.T) {
	defer func(usual http.RoundTripper) { http.DefaultTransport = usual }(http.DefaultTransport)
	http.DefaultTransport = overnight{}
	synctest.Test(t, func(t *testing.T) {
		m := &Model{client: connect(), name: "slow", window: DefaultWindow}
		for limit, want := range map[time.Duration]error{11 * time.Hour: nil, 9 * time.Hour: context.DeadlineExceeded} {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			_, err := m.Chat(ctx, Request{Messages: []api.Message{{Role: "user", Content: "hi"}}})
			if cancel(); !errors.Is(err, want) {
				t.Errorf("with a limit of %s it gave %v, want %v", limit, err, want)
			}
		}
	})
}
