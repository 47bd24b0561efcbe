package server

import (
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"tfls/server/internal/fileuri"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			workspaceOptions(c).WorkspaceFolders = &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: protocol.Boolean(true),
			}
		},
		notifications: notifications{protocol.MethodWorkspaceDidChangeWorkspaceFolders: observe((*server).didChangeFolders)},
	})
}

// folder is a workspace folder.
type folder struct {
	uri  string // as the client writes it
	path string // with links resolved
}

type folderParams struct {
	URI string `json:"uri"`
}

type didChangeFoldersParams struct {
	Event struct {
		Added   []folderParams `json:"added"`
		Removed []folderParams `json:"removed"`
	} `json:"event"`
}

func (s *server) didChangeFolders(params *didChangeFoldersParams) error {
	s.update(func(next *state) {
		next.folders = slices.DeleteFunc(slices.Clone(next.folders), func(f folder) bool {
			return slices.ContainsFunc(params.Event.Removed, func(gone folderParams) bool { return identify(gone.URI) == identify(f.uri) })
		})
		next.addFolders(params.Event.Added)
		s.reindex(next)
	})
	return nil
}

func (st *state) addFolders(added []folderParams) {
	for _, f := range added {
		if path, ok := fileuri.Native().Path(f.URI); ok {
			st.folders = append(st.folders, folder{f.URI, resolveFolder(path)})
		}
	}
}

// resolveFolder follows links, as the analysis does, in as much of the path as exists.
func resolveFolder(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return resolveFile(path)
	}
	return path
}

// resolveFile leaves a linked file in its own folder, where Terraform reads it.
func resolveFile(path string) string {
	return filepath.Join(resolveFolder(filepath.Dir(path)), filepath.Base(path))
}

// workspaceOptions returns the part of the capabilities that several features fill in.
func workspaceOptions(c *protocol.ServerCapabilities) *protocol.WorkspaceOptions {
	if c.Workspace == nil {
		c.Workspace = &protocol.WorkspaceOptions{}
	}
	return c.Workspace
}
