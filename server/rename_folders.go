package server

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"tfls/server/internal/fileuri"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			folders := protocol.FileOperationFilter{
				Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**", Matches: protocol.FileOperationPatternKindFolder},
			}
			workspaceOptions(c).FileOperations = &protocol.FileOperationOptions{
				WillRename: protocol.FileOperationRegistrationOptions{Filters: []protocol.FileOperationFilter{folders}},
			}
		},
		requests: requests{protocol.MethodWorkspaceWillRenameFiles: handle(willRenameFiles)},
	})
}

// mostRenameWarnings keeps the message to a size that an editor shows.
const mostRenameWarnings = 5

// willRenameFiles updates module sources. The protocol lets no server stop a rename, so it can only warn of what is left.
func willRenameFiles(ctx context.Context, r *request, params *protocol.RenameFilesParams) (*protocol.WorkspaceEdit, error) {
	newPaths := map[string]string{}
	for _, file := range params.Files {
		from, fromIsFile := fileuri.Native().Path(file.OldURI)
		to, toIsFile := fileuri.Native().Path(file.NewURI)
		if fromIsFile && toIsFile && isFolder(from) {
			newPaths[resolveFile(from)] = resolveFile(to)
		}
	}
	if len(newPaths) == 0 {
		return nil, nil
	}
	snapshot, err := r.indexedAnew(ctx)
	if err != nil {
		return nil, err
	}
	edits, warnings, err := snapshot.RenameFolders(ctx, newPaths)
	if err != nil {
		return nil, err
	}
	if n := len(warnings); n > mostRenameWarnings {
		warnings = append(warnings[:mostRenameWarnings], fmt.Sprintf("And %d more.", n-mostRenameWarnings))
	}
	if len(warnings) > 0 {
		r.server.show(protocol.MessageTypeWarning, "tfls cannot keep everything equal after this rename.\n"+strings.Join(warnings, "\n"))
	}
	if len(edits) == 0 {
		return nil, nil
	}
	return r.workspaceEdit(edits), nil
}
