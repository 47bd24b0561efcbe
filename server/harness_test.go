package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/syntax"
	"tfls/server/internal/fileuri"
	"tfls/server/internal/position"
	"tfls/server/internal/rpc"
)

// patience ends a test that hangs.
const patience = 20 * time.Second

// editor is a client that talks JSON-RPC to a server in this process. A panic in the server fails the test.
type editor struct {
	t            testing.TB
	dir          string
	file         string            // the one opened first: that of the cursor, else of the first range, else the first
	cursor       syntax.Location   // ‸
	ranges       []syntax.Location // «…»
	capabilities protocol.ServerCapabilities

	server   *server
	conn     *rpc.Conn
	toServer io.WriteCloser
	ended    chan error // what Serve returned
	params   map[string]any
	encoding position.Encoding
	texts    map[string]string // of open documents, by path
	version  int32

	mu       sync.Mutex // guards the rest
	received map[string][]json.RawMessage
	answers  map[string]any // to the server's requests, by method
}

// option changes the editor before it sends initialize.
type option func(*editor)

// capability announces one more capability by its dotted name; false withdraws one.
func capability(name string, value any) option {
	return func(e *editor) { setNested(e.params, "capabilities."+name, value) }
}

// setting sets one of the initialization options.
func setting(name string, value any) option {
	return func(e *editor) { setNested(e.params, "initializationOptions."+name, value) }
}

func setNested(object map[string]any, name string, value any) {
	key, rest, isNested := strings.Cut(name, ".")
	switch {
	case isNested:
		if object[key] == nil {
			object[key] = map[string]any{}
		}
		setNested(object[key].(map[string]any), rest, value)
	case value == false:
		delete(object, key)
	default:
		object[key] = value
	}
}

var usualCapabilities = []option{
	capability("workspace.workspaceEdit.documentChanges", true),
	capability("workspace.workspaceEdit.resourceOperations", []string{"create"}),
	capability("workspace.didChangeWatchedFiles.dynamicRegistration", true),
	capability("textDocument.publishDiagnostics.relatedInformation", true),
}

// open writes a txtar archive (or the text of main.tf), starts a server on it, and opens e.file.
func open(t testing.TB, archive string, options ...option) *editor {
	t.Helper()
	e := connect(t, archive)
	e.initialize(options...)
	e.open(e.file)
	return e
}

// connect starts a server, and sends it nothing.
func connect(t testing.TB, archive string) *editor {
	t.Helper()
	e := &editor{t: t, texts: map[string]string{}, received: map[string][]json.RawMessage{}, answers: map[string]any{}, ended: make(chan error, 1)}
	e.writeArchive(archive)
	ctx, cancel := context.WithCancel(context.Background())
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	e.toServer = clientOut
	e.server = start(ctx, serverIn, serverOut, Options{Version: "test", Analysis: analysis.Options{CacheDir: t.TempDir()}})
	e.server.publisher.pause = 0
	done := make(chan struct{})
	go func() {
		e.ended <- e.server.wait()
		_ = serverIn.Close()
		close(done)
	}()
	e.conn = rpc.New(ctx, clientIn, clientOut, func(error) {})
	e.conn.Start(e)
	t.Cleanup(func() {
		_ = clientOut.Close()
		<-done
		cancel()
		_ = serverOut.Close()
		for _, log := range received[protocol.LogMessageParams](e, protocol.MethodWindowLogMessage) {
			if strings.HasPrefix(log.Message, rpc.PanicPrefix) {
				t.Error(log.Message)
				break
			}
		}
	})
	return e
}

func (e *editor) writeArchive(archive string) {
	p := analysistest.Write(e.t, archive)
	e.dir, e.cursor, e.ranges = p.Dir, p.Cursor, p.Ranges
	first := "main.tf"
	if files := txtar.Parse([]byte(archive)).Files; len(e.ranges) > 0 {
		first = e.ranges[0].Path
	} else if len(files) > 0 {
		first = files[0].Name
	}
	e.file = e.name(cmp.Or(e.cursor.Path, first))
}

func (e *editor) initialize(options ...option) {
	e.t.Helper()
	e.params = map[string]any{"rootUri": fileuri.Native().URI(e.dir)}
	for _, option := range slices.Concat(usualCapabilities, options) {
		option(e)
	}
	e.capabilities = call[protocol.InitializeResult](e, protocol.MethodInitialize, e.params).Capabilities
	if e.capabilities.PositionEncoding == protocol.PositionEncodingKindUTF8 {
		e.encoding = position.UTF8
	}
	e.conn.Notify(protocol.MethodInitialized, struct{}{})
}

// Notification implements rpc.Handler.
func (e *editor) Notification(method string, params []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.received[method] = append(e.received[method], slices.Clone(params))
	return nil
}

// Request implements rpc.Handler.
func (e *editor) Request(method string, params []byte) (rpc.Work, error) {
	err := e.Notification(method, params)
	e.mu.Lock()
	defer e.mu.Unlock()
	answer := e.answers[method]
	return func(context.Context) (any, error) { return answer, nil }, err
}

// answer sets what the editor says to a request of the server. By default it says null.
func (e *editor) answer(method string, result any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.answers[method] = result
}

// received returns the parameters of what the server has sent with a method so far. See settle.
func received[Params any](e *editor, method string) []Params {
	e.t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	all := make([]Params, len(e.received[method]))
	for i, raw := range e.received[method] {
		e.must(protocol.Unmarshal(raw, &all[i]))
	}
	return all
}

// call sends a request that must succeed.
func call[Result any](e *editor, method string, params any) Result {
	e.t.Helper()
	var result Result
	if err := e.try(method, params, &result); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
	return result
}

// try sends a request that may fail. The result may be nil.
func (e *editor) try(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return e.conn.Call(ctx, method, params, result)
}

// settle waits until the server has done all that earlier messages caused, and the editor has heard of it.
func (e *editor) settle() {
	e.t.Helper()
	_ = e.try("test/roundTrip", nil, nil) // the refusal comes after all that was sent before it
	select {
	case <-e.server.tasks.idle():
	case <-time.After(patience):
		e.t.Fatal("the server does not come to rest")
	}
	_ = e.try("test/roundTrip", nil, nil)
}

func (e *editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// path takes a name in the archive. An absolute path or an untitled: URI stands for itself.
func (e *editor) path(name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "untitled:") {
		return name
	}
	return filepath.Join(e.dir, filepath.FromSlash(name))
}

func (e *editor) name(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, e.dir+string(filepath.Separator)))
}

func (e *editor) uri(name string) uri.URI {
	if strings.HasPrefix(name, "untitled:") {
		return uri.URI(name)
	}
	return uri.URI(fileuri.Native().URI(e.path(name)))
}

// nameOf is the inverse of uri.
func (e *editor) nameOf(document uri.URI) string { return e.name(string(identify(string(document)))) }

func (e *editor) document(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: e.uri(name)}
}

// text returns a file as the editor has it. A missing one is empty.
func (e *editor) text(name string) string {
	if text, ok := e.texts[e.path(name)]; ok {
		return text
	}
	data, _ := os.ReadFile(e.path(name))
	return string(data)
}

func (e *editor) mapper(name string) *position.Mapper {
	return position.InEditor(e.text(name), e.encoding)
}

// at returns the place of the cursor.
func (e *editor) at() protocol.TextDocumentPositionParams {
	e.t.Helper()
	if e.cursor.Path == "" {
		e.t.Fatal("the archive has no ‸")
	}
	return protocol.TextDocumentPositionParams{TextDocument: e.document(e.cursor.Path), Position: e.mapper(e.cursor.Path).Position(e.cursor.Span.Start)}
}

// selection returns the first «range», or else the empty one at the cursor.
func (e *editor) selection() protocol.Range {
	selected := append(slices.Clone(e.ranges), e.cursor)[0]
	return e.mapper(selected.Path).Range(selected.Span)
}

// expectMarked checks that the locations are the «ranges», in any order.
func (e *editor) expectMarked(locations []protocol.Location) {
	e.t.Helper()
	var got, want []string
	for _, location := range locations {
		got = append(got, e.describe(location))
	}
	for _, marked := range e.ranges {
		want = append(want, e.describe(protocol.Location{URI: e.uri(marked.Path), Range: e.mapper(marked.Path).Range(marked.Span)}))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		e.t.Errorf("got  %q\nwant %q", got, want)
	}
}

// describe writes a location as "main.tf:LINE:COLUMN TEXT", counting from one.
func (e *editor) describe(location protocol.Location) string {
	name, start := e.nameOf(location.URI), location.Range.Start
	return fmt.Sprintf("%s:%d:%d %s", name, start.Line+1, start.Character+1, e.textAt(name, location.Range))
}

func (e *editor) textAt(name string, r protocol.Range) string {
	span := e.mapper(name).Span(r)
	return e.text(name)[span.Start:span.End]
}

// write changes the disk, and does not tell the server.
func (e *editor) write(name, text string) {
	e.t.Helper()
	e.must(os.MkdirAll(filepath.Dir(e.path(name)), 0o755))
	e.must(os.WriteFile(e.path(name), []byte(text), 0o644))
}

func (e *editor) open(name string) { e.openText(name, e.text(name)) }

func (e *editor) openText(name, text string) {
	e.version++
	e.texts[e.path(name)] = text
	e.conn.Notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: e.uri(name), LanguageID: "terraform", Version: e.version, Text: text},
	})
}

func (e *editor) close(name string) {
	delete(e.texts, e.path(name))
	e.conn.Notify(protocol.MethodTextDocumentDidClose, &protocol.DidCloseTextDocumentParams{TextDocument: e.document(name)})
}

// edit replaces a span of a file, which it opens if need be.
func (e *editor) edit(name string, span syntax.Span, replacement string) {
	if _, isOpen := e.texts[e.path(name)]; !isOpen {
		e.open(name)
	}
	change := &protocol.TextDocumentContentChangePartial{Range: e.mapper(name).Range(span), Text: replacement}
	text := e.text(name)
	e.version++
	e.texts[e.path(name)] = text[:span.Start] + replacement + text[span.End:]
	e.conn.Notify(protocol.MethodTextDocumentDidChange, &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.document(name), Version: e.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{change},
	})
}

// replace edits the first occurrence of old.
func (e *editor) replace(name, old, replacement string) {
	e.t.Helper()
	start := strings.Index(e.text(name), old)
	if start < 0 {
		e.t.Fatalf("%q is not in %s", old, name)
	}
	e.edit(name, syntax.Span{Start: start, End: start + len(old)}, replacement)
}

// apply makes the server's edits in the editor, and returns the new text.
func (e *editor) apply(name string, edits []protocol.TextEdit) string {
	e.t.Helper()
	mapper := e.mapper(name)
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int { return mapper.Offset(a.Range.Start) - mapper.Offset(b.Range.Start) })
	limit := len(mapper.Text())
	for _, edit := range slices.Backward(edits) {
		span := mapper.Span(edit.Range)
		if span.End > limit {
			e.t.Fatalf("edits overlap: %v", edits)
		}
		e.edit(name, span, edit.NewText)
		limit = span.Start
	}
	return e.text(name)
}

// applyAll makes a workspace edit in the editor. Read the outcome with text.
func (e *editor) applyAll(edit *protocol.WorkspaceEdit) {
	e.t.Helper()
	for document, edits := range edit.Changes {
		e.apply(e.nameOf(document), edits)
	}
	for _, change := range edit.DocumentChanges {
		switch change := change.(type) {
		case *protocol.CreateFile:
			e.write(e.nameOf(change.URI), "")
		case *protocol.TextDocumentEdit:
			var edits []protocol.TextEdit
			for _, edit := range change.Edits {
				edits = append(edits, *edit.(*protocol.TextEdit))
			}
			e.apply(e.nameOf(change.TextDocument.URI), edits)
		}
	}
}

// published waits for the server, and returns what the editor shows, by file name.
func (e *editor) published() map[string][]protocol.Diagnostic {
	e.t.Helper()
	e.settle()
	shown := map[string][]protocol.Diagnostic{}
	for _, params := range received[protocol.PublishDiagnosticsParams](e, protocol.MethodTextDocumentPublishDiagnostics) {
		shown[e.nameOf(params.URI)] = params.Diagnostics
		if len(params.Diagnostics) == 0 {
			delete(shown, e.nameOf(params.URI))
		}
	}
	return shown
}

// expectCodes waits for the server, and checks all that the editor shows, hints aside, as sorted "FILE CODE".
func (e *editor) expectCodes(want ...string) {
	e.t.Helper()
	if got := e.codes(); !slices.Equal(got, want) {
		e.t.Fatalf("got %q, want %q", got, want)
	}
}

func (e *editor) codes() (codes []string) {
	for name, diagnostics := range e.published() {
		for _, d := range diagnostics {
			if d.Severity != protocol.DiagnosticSeverityHint {
				codes = append(codes, fmt.Sprint(name, " ", d.Code))
			}
		}
	}
	slices.Sort(codes)
	return codes
}

// eventually waits for what the server does on the system's word, which settle cannot see coming.
func (e *editor) eventually(what string, holds func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.t.Fatalf("still waiting until %s", what)
		}
	}
}

// report tells the server of changes on disk, as a client that watches does.
func (e *editor) report(names ...string) {
	params := &protocol.DidChangeWatchedFilesParams{}
	for _, name := range names {
		params.Changes = append(params.Changes, protocol.FileEvent{URI: e.uri(name), Type: protocol.FileChangeTypeCreated})
	}
	e.conn.Notify(protocol.MethodWorkspaceDidChangeWatchedFiles, params)
}

func (e *editor) save(name string) {
	e.write(name, e.text(name))
	e.conn.Notify(protocol.MethodTextDocumentDidSave, &protocol.DidSaveTextDocumentParams{TextDocument: e.document(name)})
}

// messages waits for the server, and returns what it has put before the user.
func (e *editor) messages() (texts []string) {
	e.settle()
	for _, params := range received[protocol.ShowMessageParams](e, protocol.MethodWindowShowMessage) {
		texts = append(texts, params.Message)
	}
	return texts
}
