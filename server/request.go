package server

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/server/internal/fileuri"
	"tfls/server/internal/position"
)

// request is the state that a request is answered from: r.snapshot, r.client and r.settings.
// Its methods convert between the protocol and the analysis. It is not for concurrent use.
type request struct {
	*state
	server  *server
	mappers map[string]*position.Mapper // of closed files
}

func (s *server) newRequest(st *state) *request { return &request{state: st, server: s} }

// path returns the path under which the analysis knows a document, which may not exist.
func (r *request) path(document uri.URI) string {
	if d := r.documents[identify(string(document))]; d != nil {
		return d.path
	}
	return pathOfDocument(string(document), "")
}

// cursor returns the path and byte offset of a position.
func (r *request) cursor(at protocol.TextDocumentPositionParams) (path string, offset int) {
	path = r.path(at.TextDocument.URI)
	return path, r.mapper(path).Offset(at.Position)
}

// selection returns the path and span of a range.
func (r *request) selection(document uri.URI, selected protocol.Range) (string, syntax.Span) {
	path := r.path(document)
	return path, r.mapper(path).Span(selected)
}

// mapper converts positions in a file. One that cannot be read is empty.
func (r *request) mapper(path string) *position.Mapper {
	if d := r.byPath[path]; d != nil {
		return d.mapper()
	}
	if r.mappers[path] == nil {
		if r.mappers == nil {
			r.mappers = map[string]*position.Mapper{}
		}
		text, _ := r.snapshot.Text(path)
		r.mappers[path] = position.OnDisk(text, r.encoding)
	}
	return r.mappers[path]
}

// uri formats a path as the client would, so that it does not open a linked file twice.
func (st *state) uri(path string) uri.URI {
	if d := st.byPath[path]; d != nil {
		return uri.URI(d.uri)
	}
	for _, f := range st.folders {
		if below, ok := fileuri.Native().Below(f.uri, f.path, path); ok {
			return uri.URI(below)
		}
	}
	return uri.URI(fileuri.Native().URI(path))
}

func (r *request) rangeOf(path string, span syntax.Span) protocol.Range {
	return r.mapper(path).Range(span)
}

func (r *request) location(at syntax.Location) protocol.Location {
	return protocol.Location{URI: r.uri(at.Path), Range: r.rangeOf(at.Path, at.Span)}
}

// textEdits converts edits of one file.
func (r *request) textEdits(edits []syntax.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: r.rangeOf(edit.Path, edit.Span), NewText: edit.Text}
	}
	return converted
}

// workspaceEdit converts edits of any files. If the client can, it refuses them for
// a document that has changed since, and creates a file that does not exist.
func (r *request) workspaceEdit(edits []syntax.Edit) *protocol.WorkspaceEdit {
	byPath := map[string][]syntax.Edit{}
	for _, edit := range edits {
		byPath[edit.Path] = append(byPath[edit.Path], edit)
	}
	result := &protocol.WorkspaceEdit{}
	if !r.client.has("workspace.workspaceEdit.documentChanges") {
		result.Changes = map[uri.URI][]protocol.TextEdit{}
		for path, edits := range byPath {
			result.Changes[r.uri(path)] = r.textEdits(edits)
		}
		return result
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = r.uri(path)
		if d := r.byPath[path]; d != nil {
			change.TextDocument.Version = new(d.version)
		} else if !r.snapshot.Exists(path) && r.canCreateFiles() {
			result.DocumentChanges = append(result.DocumentChanges, &protocol.CreateFile{
				Kind: "create", URI: r.uri(path), Options: &protocol.CreateFileOptions{IgnoreIfExists: new(true)},
			})
		}
		for _, edit := range r.textEdits(byPath[path]) {
			change.Edits = append(change.Edits, &edit)
		}
		result.DocumentChanges = append(result.DocumentChanges, change)
	}
	return result
}

func (r *request) canCreateFiles() bool {
	return r.client.has("workspace.workspaceEdit.documentChanges") && r.client.lists("workspace.workspaceEdit.resourceOperations", "create")
}

var diagnosticTags = map[*diag.Code]protocol.DiagnosticTag{
	diag.Unused:     protocol.DiagnosticTagUnnecessary,
	diag.Deprecated: protocol.DiagnosticTagDeprecated,
}

// diagnostic converts a diagnostic, with as much as the client can show.
func (r *request) diagnostic(d diag.Diagnostic) protocol.Diagnostic {
	message := d.Summary
	if d.Detail != "" {
		message += "\n" + d.Detail
	}
	converted := protocol.Diagnostic{
		Range:    r.rangeOf(d.Path, d.Span),
		Severity: protocol.DiagnosticSeverity(d.Severity),
		Code:     protocol.String(d.Code.Name),
		Source:   protocol.NewOptional("tfls"),
		Message:  protocol.String(message),
	}
	if tag, ok := diagnosticTags[d.Code]; ok && (r.client.lists("textDocument.publishDiagnostics.tagSupport.valueSet", float64(tag)) ||
		r.client.lists("textDocument.diagnostic.tagSupport.valueSet", float64(tag))) {
		converted.Tags = protocol.NewDiagnosticTags(tag)
	}
	if r.client.has("textDocument.publishDiagnostics.relatedInformation") || r.client.has("textDocument.diagnostic.relatedInformation") {
		for _, related := range d.Related {
			converted.RelatedInformation = append(converted.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: r.location(related.Location), Message: related.Message})
		}
	}
	return converted
}
