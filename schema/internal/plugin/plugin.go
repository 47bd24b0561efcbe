// Package plugin runs a provider as Terraform does, and makes the two kinds of call that
// `terraform validate` makes: for the schema, and to validate a block. It has no way to configure
// a provider, and the provider gets no credentials in its environment.
package plugin

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// maxAnswer bounds one answer. The largest known, the schema of aws, has under 30 MB.
const maxAnswer = 256 << 20

// Provider is a running provider.
type Provider struct {
	command   *exec.Cmd
	dir       string
	transport *http.Transport
	protocol  string // "5" or "6"
	started   time.Time
}

// Start runs the provider at an absolute path, until Close is called or the context ends.
func Start(ctx context.Context, path string) (*Provider, error) {
	dir, err := os.MkdirTemp("", "tfls-")
	if err != nil {
		return nil, err
	}
	p := &Provider{command: exec.CommandContext(ctx, path), dir: dir, started: time.Now()}
	p.command.Dir, p.command.Env = dir, environment(dir)
	if err := p.start(); err != nil {
		p.Close()
		return nil, fmt.Errorf("cannot start the provider: %w", err)
	}
	return p, nil
}

func environment(dir string) []string {
	variables := []string{
		// This published constant only tells a provider that it is not being run by hand.
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		"PLUGIN_PROTOCOL_VERSIONS=5,6", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "HOME=" + dir, "TMPDIR=" + dir,
		// Calls come one at a time, and collecting garbage would take most of it.
		"GOMAXPROCS=1", "GOGC=400",
	}
	for _, logger := range []string{"", "_PROVIDER", "_SDK", "_SDK_PROTO", "_SDK_MUX", "_SDK_FRAMEWORK", "_SDK_HELPER_SCHEMA"} {
		variables = append(variables, "TF_LOG"+logger+"=off")
	}
	return variables
}

func (p *Provider) start() error {
	output, err := p.command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := p.command.Start(); err != nil {
		return err
	}
	greeting, err := bufio.NewReader(output).ReadSlice('\n')
	if err != nil {
		return fmt.Errorf("it printed no address: %w", err)
	}
	parts := strings.Split(strings.TrimSpace(string(greeting)), "|")
	if len(parts) < 5 || parts[4] != "grpc" || parts[1] != "5" && parts[1] != "6" {
		return errors.New("it speaks neither version 5 nor version 6 of the plugin protocol")
	}
	network, address := parts[2], parts[3]
	if !isLocal(network, address) {
		return errors.New("it gave an address that is not on this machine")
	}
	p.protocol = parts[1]
	p.transport = &http.Transport{
		Protocols:          new(http.Protocols),
		DisableCompression: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	}
	p.transport.Protocols.SetUnencryptedHTTP2(true)
	return nil
}

func isLocal(network, address string) bool {
	socket, err := netip.ParseAddrPort(address)
	return network == "unix" || network == "tcp" && err == nil && socket.Addr().IsLoopback()
}

// Close ends the provider.
func (p *Provider) Close() {
	if p.transport != nil {
		p.transport.CloseIdleConnections()
	}
	if p.command.Process != nil {
		_ = p.command.Process.Kill() // it may have ended already
		_ = p.command.Wait()
	}
	os.RemoveAll(p.dir)
}

// Busy is the processor time that the provider has used, which a loaded machine does not stretch.
// Only Linux tells it while the provider runs; elsewhere it is the time since the start.
func (p *Provider) Busy() time.Duration {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.command.Process.Pid))
	fields := strings.Fields(string(status[bytes.LastIndexByte(status, ')')+1:]))
	const userTime, tick = 11, 10 * time.Millisecond
	if len(fields) <= userTime {
		return time.Since(p.started)
	}
	ticks, _ := strconv.Atoi(fields[userTime])
	return time.Duration(ticks) * tick
}

// call makes one gRPC call. The method has a name in each version of the protocol.
func (p *Provider) call(ctx context.Context, method [2]string, request []byte) (message, error) {
	name := method[0]
	if p.protocol == "6" {
		name = method[1]
	}
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)
	url := "http://plugin/tfplugin" + p.protocol + ".Provider/" + name
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(frame))
	if err != nil {
		return "", err
	}
	post.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}}
	response, err := p.transport.RoundTrip(post)
	if err != nil {
		return "", fmt.Errorf("the provider stopped answering: %w", err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return "", fmt.Errorf("the provider stopped answering: %w", err)
	}
	const frameHeader = 5
	if len(answer) < frameHeader {
		return "", fmt.Errorf("the provider refused %s: %s", name, response.Header.Get("Grpc-Message"))
	}
	return message(answer[frameHeader:]), nil
}
