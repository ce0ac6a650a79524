package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/matrixvet/matrixvet/internal/base/regex"
)

// stream carries the messages. The library's own would end the connection at the first that it cannot read.
type stream struct {
	in    *bufio.Reader
	mutex sync.Mutex
	out   io.Writer
}

// No workflow that can be checked comes near this, even with every byte escaped.
const maxMessage = 64 << 20

// The header is looked for anywhere in a line, since stray bytes may stand before it.
var lengthHeader = regex.Lazy(`(?i)content-length: *(\d{1,18})\s*$`)

// ReadObject implements jsonrpc2.ObjectStream. It answers a bad message with an error, and reads the next.
func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.next()
		if err != nil {
			return err
		}
		if json.Unmarshal(body, message) == nil {
			return nil
		}
		// The failed attempt may have filled a part of it.
		reflect.ValueOf(message).Elem().SetZero()
		if err := s.refuse(body); err != nil {
			return err
		}
	}
}

// next returns the next message's body, cut short if it is too long.
func (s *stream) next() ([]byte, error) {
	length := int64(-1)
	for {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if match := lengthHeader().FindStringSubmatch(line); match != nil {
			length, _ = strconv.ParseInt(match[1], 10, 64)
		}
		if strings.TrimSpace(line) == "" && length >= 0 {
			break
		}
	}
	body, err := io.ReadAll(io.LimitReader(s.in, min(length, maxMessage)))
	if err == nil {
		_, err = io.CopyN(io.Discard, s.in, length-int64(len(body)))
	}
	return body, err
}

func (s *stream) refuse(body []byte) error {
	refusal := struct {
		JSONRPC string         `json:"jsonrpc"`
		ID      *jsonrpc2.ID   `json:"id"`
		Error   jsonrpc2.Error `json:"error"`
	}{JSONRPC: "2.0", Error: jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "the message is not JSON"}}
	if json.Valid(body) {
		refusal.Error = jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the message is not a request"}
	}
	return s.WriteObject(refusal)
}

// WriteObject implements jsonrpc2.ObjectStream.
func (s *stream) WriteObject(message any) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, message)
}

// Close implements jsonrpc2.ObjectStream. Standard input and output stay open.
func (*stream) Close() error { return nil }
