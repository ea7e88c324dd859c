package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// abilities is what the client can do.
type abilities struct {
	applyEdit, versionedEdits, createFiles, deleteFiles bool
	actionLiterals, relatedLocations, refreshLenses     bool
	progress, showDocument, watchFiles, buttons         bool
	snippets, markdownItems, markdownHovers             bool
	// registers says which of the methods that help with writing can be limited to some files.
	registers map[string]bool
	extensions
}

// extensions is "truegreen" among the client's experimental capabilities.
type extensions struct {
	// Views asks for methodChanged, and Review for methodShowReview.
	Views  bool `json:"views"`
	Review bool `json:"review"`
	// SaveFiles says that the client answers methodSaveFiles.
	SaveFiles bool `json:"saveFiles"`
	// Choose says that it answers methodChoose.
	Choose bool `json:"choose"`
	// QuietButtons says that a message with buttons does not interrupt the user.
	QuietButtons bool `json:"quietButtons"`
	// QuietGates says that it shows how a gate ended without being told in a message.
	QuietGates bool `json:"quietGates"`
}

func abilitiesOf(client protocol.ClientCapabilities) abilities {
	workspace, window, document := valueOf(client.Workspace), valueOf(client.Window), valueOf(client.TextDocument)
	edits := valueOf(workspace.WorkspaceEdit)
	completion, hover := valueOf(document.Completion), valueOf(document.Hover)
	var experimental struct {
		Truegreen extensions `json:"truegreen"`
	}
	_ = json.Unmarshal(client.Experimental, &experimental) // Anything may be there.
	return abilities{
		applyEdit:        valueOf(workspace.ApplyEdit),
		versionedEdits:   valueOf(edits.DocumentChanges),
		createFiles:      slices.Contains(edits.ResourceOperations, protocol.ResourceOperationKindCreate),
		deleteFiles:      slices.Contains(edits.ResourceOperations, protocol.ResourceOperationKindDelete),
		actionLiterals:   valueOf(document.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		relatedLocations: valueOf(valueOf(document.PublishDiagnostics).RelatedInformation),
		refreshLenses:    valueOf(valueOf(workspace.CodeLens).RefreshSupport),
		progress:         valueOf(window.WorkDoneProgress),
		showDocument:     valueOf(window.ShowDocument).Support,
		buttons:          window.ShowMessage != nil,
		watchFiles:       valueOf(valueOf(workspace.DidChangeWatchedFiles).DynamicRegistration),
		snippets:         valueOf(valueOf(completion.CompletionItem).SnippetSupport),
		markdownItems:    slices.Contains(valueOf(completion.CompletionItem).DocumentationFormat, protocol.MarkupKindMarkdown),
		markdownHovers:   slices.Contains(hover.ContentFormat, protocol.MarkupKindMarkdown),
		extensions:       experimental.Truegreen,
		registers: map[string]bool{
			protocol.MethodTextDocumentCompletion:   valueOf(completion.DynamicRegistration),
			protocol.MethodTextDocumentHover:        valueOf(hover.DynamicRegistration),
			protocol.MethodTextDocumentDocumentLink: valueOf(valueOf(document.DocumentLink).DynamicRegistration),
		},
	}
}

// valueOf returns what an optional field holds, or the zero value.
func valueOf[T any](field *T) T { return *cmp.Or(field, new(T)) }

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase, s.can = initialized, abilitiesOf(params.Capabilities)
	if params.ClientInfo.Name == "helix" {
		s.can.showDocument = true // It opens files on request, and does not declare it.
	}
	s.changeFolders(foldersOf(params), nil)

	names := slices.Sorted(maps.Keys(commands()))
	var actions protocol.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, kindSource}}
	if s.can.actionLiterals {
		names = slices.DeleteFunc(names, func(name string) bool { return name == commandEdit })
	} else {
		actions = protocol.Boolean(true)
	}
	answer := &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: source, Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			CodeActionProvider:     actions,
			CodeLensProvider:       &protocol.CodeLensOptions{},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: names},
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: protocol.Boolean(true),
			}},
		},
	}
	s.offerAssistance(&answer.Capabilities)
	return answer, nil
}

//nolint:staticcheck // Clients without workspace folders still send the older fields.
func foldersOf(params *protocol.InitializeParams) []protocol.WorkspaceFolder {
	if folders, _ := params.WorkspaceFolders.Get(); len(folders) > 0 {
		return folders
	}
	if params.RootURI != nil {
		return []protocol.WorkspaceFolder{{URI: *params.RootURI}}
	}
	if path, _ := params.RootPath.Get(); path != "" {
		return []protocol.WorkspaceFolder{{URI: uri.File(path)}}
	}
	return nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.group.Go(func() {
		s.folderProjects()
		s.changes.note(viewTests, viewRuns, viewStatus)
	})
	s.group.Background(s.registerAssistance)
	if s.can.watchFiles {
		s.group.Background(s.watchFiles)
	}
	return nil
}

// watchFiles asks to hear of every file, since any of them is part of the tree that a result holds for.
func (s *server) watchFiles() {
	err := s.client.RegisterCapability(s.ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID: "truegreen-files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`),
	}}})
	if err != nil {
		s.log(err)
	}
}

func (s *server) DidChangeWorkspaceFolders(_ context.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.changeFolders(params.Event.Added, params.Event.Removed)
	s.group.Go(func() {
		s.folderProjects()
		s.releaseProjects()
	})
	return nil
}
