package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// MaxMessage is the most bytes in one message: twice the largest file that tfls reads.
const MaxMessage = 128 << 20

// lengthHeader is not anchored at the start, so that the stream finds the next
// frame behind the unread rest of a broken one.
var lengthHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)content-length:[ \t]*([^"\s]*)\s*$`)
})

// stream frames messages. Unlike the library's, it answers a broken frame and
// reads on, and it allocates for the bytes that arrive, not for those announced.
type stream struct {
	in  *bufio.Reader
	end func(error) // called when either direction fails

	unanswered atomic.Int64 // requests read, less answers written

	mu  sync.Mutex // orders writes
	out io.Writer
}

// Read returns the next well-formed message.
func (s *stream) Read(context.Context) (jsonrpc2.Message, int64, error) {
	// A blocked read holds its core for up to 10 ms. With the others busy, the
	// work that the last message started would wait that long, so it goes first.
	if s.in.Buffered() == 0 {
		runtime.Gosched()
	}
	for {
		message, size, err := s.next()
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			// The refusal goes first, since an announced body may never come.
			_, err = s.send(jsonrpc2.AppendResponse(nil, jsonrpc2.ID{}, nil, refusal))
			if err == nil {
				_, err = io.CopyN(io.Discard, s.in, size)
			}
			if err == nil {
				continue
			}
		}
		if err != nil {
			s.drain()
			s.end(err)
		}
		if _, isCall := message.(*jsonrpc2.Call); isCall {
			s.unanswered.Add(1)
		}
		return message, size, err
	}
}

// next reads one frame. With a refusal, it returns how many of the frame's bytes are unread.
func (s *stream) next() (jsonrpc2.Message, int64, error) {
	size, err := s.readHeader()
	if err != nil {
		return nil, 0, err
	}
	if size > MaxMessage {
		return nil, size, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "the message is larger than the limit of %d MiB", MaxMessage>>20)
	}
	body := bytes.NewBuffer(make([]byte, 0, min(size, 1<<20)+bytes.MinRead))
	if _, err := io.CopyN(body, s.in, size); err != nil {
		return nil, 0, err
	}
	if !json.Valid(body.Bytes()) {
		return nil, 0, jsonrpc2.NewError(jsonrpc2.ParseError, "the message is not valid JSON")
	}
	message, err := jsonrpc2.DecodeMessage(body.Bytes())
	if err != nil {
		return nil, 0, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "the message is not one JSON-RPC 2.0 object: %v", err)
	}
	return message, size, nil
}

// readHeader reads up to an empty line and returns the length of the body.
func (s *stream) readHeader() (int64, error) {
	size, isStarted := int64(-1), false
	for {
		line, err := s.readLine()
		switch {
		case err != nil:
			return 0, err
		case len(line) > 0:
			isStarted = true
			if match := lengthHeader().FindSubmatch(line); match != nil {
				size, err = strconv.ParseInt(string(match[1]), 10, 64)
				if err != nil {
					size = -1
				}
			}
		case size >= 0:
			return size, nil
		case isStarted:
			return 0, jsonrpc2.NewError(jsonrpc2.ParseError, "the header has no valid Content-Length")
		}
	}
}

// readLine returns a line without its line end. Of a long one it keeps only the tail.
func (s *stream) readLine() ([]byte, error) {
	const tail = 256
	var line []byte
	for {
		part, err := s.in.ReadSlice('\n')
		line = append(line, part...)
		line = line[max(0, len(line)-tail):]
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimRight(line, "\r\n"), err
		}
	}
}

// buffers holds idle buffers for outgoing messages, some of which are megabytes long.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write sends one message.
func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	body := jsonrpc2.AppendMessage((*buffer)[:0], message)
	*buffer = body
	// The library's outgoing messages have unexported types, so only the bytes tell an answer.
	if bytes.HasPrefix(body, []byte(`{"jsonrpc":"2.0","id":`)) {
		defer s.unanswered.Add(-1)
	}
	return s.send(body)
}

func (s *stream) send(body []byte) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = append(fmt.Appendf((*buffer)[:0], "Content-Length: %d\r\n\r\n", len(body)), body...)
	n, err := s.out.Write(*buffer)
	if err != nil {
		s.end(err)
	}
	return int64(n), err
}

// drain gives running requests a moment to finish, for a script that sends all and then reads.
func (s *stream) drain() {
	for deadline := time.Now().Add(time.Second); s.unanswered.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

// Close does nothing: the reader and writer belong to the caller.
func (s *stream) Close() error { return nil }
