package server

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/server/internal/fileuri"
	"tfls/server/internal/position"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			c.TextDocumentSync = &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			}
		},
		notifications: notifications{
			protocol.MethodTextDocumentDidOpen:   observe((*server).didOpen),
			protocol.MethodTextDocumentDidChange: observe((*server).didChange),
			protocol.MethodTextDocumentDidSave:   observe((*server).didSave),
			protocol.MethodTextDocumentDidClose:  observe((*server).didClose),
		},
	})
}

// document is one version of a text that is open in the editor.
type document struct {
	uri     string // as the client writes it
	path    string // under which the analysis knows it
	version int32
	serial  uint64 // later versions of any document have higher ones
	opening uint64 // the serial of its first version
	text    string
	mapper  func() *position.Mapper
}

var documentSerial atomic.Uint64

func (d document) withText(text string, version int32, encoding position.Encoding) *document {
	d.text, d.version, d.serial = text, version, documentSerial.Add(1)
	d.opening = cmp.Or(d.opening, d.serial)
	d.mapper = sync.OnceValue(func() *position.Mapper { return position.InEditor(text, encoding) })
	return &d
}

// documentID is equal for all spellings of a URI.
type documentID string

func identify(uri string) documentID {
	if name, ok := fileuri.Native().Path(uri); ok {
		return documentID(name)
	}
	if decoded, err := url.PathUnescape(uri); err == nil {
		uri = decoded
	}
	scheme, rest, _ := strings.Cut(uri, ":")
	return documentID(strings.ToLower(scheme) + ":" + strings.TrimLeft(rest, "/"))
}

// unsavedRoot does not exist. Each document that is no file is a module of its own below it.
var unsavedRoot = filepath.Join(filepath.VolumeName(os.TempDir())+string(filepath.Separator), "tfls-unsaved")

func pathOfDocument(uri, language string) string {
	if name, ok := fileuri.Native().Path(uri); ok {
		return resolveFile(name)
	}
	id := string(identify(uri))
	name, _, _ := strings.Cut(id, "?")
	name = path.Base(name[strings.LastIndexAny(name, `:\`)+1:])
	if !analysis.IsSource(name) {
		name = analysis.UntitledName(language)
	}
	digest := sha256.Sum256([]byte(id))
	return filepath.Join(unsavedRoot, fmt.Sprintf("%x", digest[:8]), name)
}

// documentParams serves all four notifications. The library's types would rewrite
// the URI, and take a null range for the start of the text.
type documentParams struct {
	TextDocument struct {
		URI        string `json:"uri"`
		LanguageID string `json:"languageId"`
		Version    int32  `json:"version"`
		Text       string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  string          `json:"text"`
	} `json:"contentChanges"`
}

func (s *server) didOpen(params *documentParams) error {
	item := params.TextDocument
	if item.URI == "" {
		return errors.New("the document has no URI")
	}
	opened := document{uri: item.URI, path: pathOfDocument(item.URI, item.LanguageID)}
	_, current := s.now()
	s.setDocument(item.URI, opened.withText(item.Text, item.Version, current.encoding))
	return nil
}

func (s *server) didChange(params *documentParams) error {
	_, current := s.now()
	item := params.TextDocument
	d := current.documents[identify(item.URI)]
	if d == nil {
		return fmt.Errorf("%s is not open", item.URI)
	}
	for _, change := range params.ContentChanges {
		text := change.Text
		if change.Range != nil {
			span := d.mapper().Span(*change.Range)
			text = d.text[:span.Start] + text + d.text[span.End:]
		}
		d = d.withText(text, item.Version, current.encoding)
	}
	s.setDocument(item.URI, d)
	return nil
}

// didSave looks at the disk again, for whatever no watcher has reported.
func (s *server) didSave(params *documentParams) error {
	s.diskChanged([]string{pathOfDocument(params.TextDocument.URI, "")})
	return nil
}

func (s *server) didClose(params *documentParams) error {
	s.setDocument(params.TextDocument.URI, nil)
	return nil
}

// setDocument opens or changes a document, or closes it if d is nil.
func (s *server) setDocument(uri string, d *document) {
	id := identify(uri)
	change := func(next *state) {
		before := next.documents[id]
		documents := make(map[documentID]*document, len(next.documents)+1)
		maps.Copy(documents, next.documents)
		documents[id] = d
		if d == nil {
			delete(documents, id)
		}
		next.documents = documents
		next.editedFolders = next.foldersStillEdited()
		if next.outdatesIndex(before, d) {
			s.reindex(next)
		}
		s.publisher.interrupt()
	}
	if d == nil || !d.isEdited() {
		s.update(change)
		return
	}
	s.replaceState(func(next *state) {
		change(next)
		next.snapshot = next.snapshot.AfterEdit(next.indexDocuments(), d.path)
	})
}

func (d *document) isEdited() bool { return d.serial != d.opening }

func isUnsaved(path string) bool { return fileuri.Native().Holds(unsavedRoot, path) }
