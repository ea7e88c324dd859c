package service

import (
	"encoding/json"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
)

// Ports holds a free port for each of a layer's services.
type Ports struct {
	byName map[string]string
	// own is the service that a bare {port} means.
	own string
}

// Reserve finds a different free port for each name. A bare {port} means the last one's.
func Reserve(names []string) (Ports, error) {
	ports := Ports{byName: map[string]string{}}
	for _, name := range names {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return ports, fmt.Errorf("no free port for service %q: %w", name, err)
		}
		defer listener.Close()
		ports.byName[name], ports.own = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), name
	}
	return ports, nil
}

// For returns the ports as one service sees them.
func (p Ports) For(name string) Ports { return Ports{p.byName, name} }

// placeholder also matches the shell's ${port}, so that Fill can leave that alone.
var placeholder = regexp.MustCompile(`\$?\{port(?::([^{}"\s]+))?\}`)

// Fill returns a copy of a value that JSON can hold, with {port} and {port:NAME} replaced in its strings.
func Fill[T any](p Ports, value T) (filled T, err error) {
	text, err := json.Marshal(value)
	if err != nil {
		return filled, err
	}
	replaced := placeholder.ReplaceAllStringFunc(string(text), func(found string) string {
		if strings.HasPrefix(found, "$") {
			return found
		}
		name := p.own
		if _, named, ok := strings.Cut(strings.TrimSuffix(found, "}"), ":"); ok {
			name = named
		}
		if p.byName[name] == "" {
			err = fmt.Errorf(`%s is the port of no service that this layer starts; add the service to the layer's "needs"`, found)
		}
		return p.byName[name]
	})
	if err != nil {
		return filled, err
	}
	err = json.Unmarshal([]byte(replaced), &filled)
	return filled, err
}

// Mentions reports whether a text holds a bare {port}.
func Mentions(text string) bool {
	return strings.Contains(strings.ReplaceAll(text, "${port}", ""), "{port}")
}

var notInVariables = regexp.MustCompile(`[^A-Z0-9]`)

// Env lists a TRUEGREEN_PORT_NAME variable for each service.
func (p Ports) Env() []string {
	var env []string
	for name, port := range p.byName {
		env = append(env, "TRUEGREEN_PORT_"+notInVariables.ReplaceAllString(strings.ToUpper(name), "_")+"="+port)
	}
	return env
}
