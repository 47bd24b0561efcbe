package analysis

import (
	"context"

	"tfls/analysis/internal/ide/cursor"
)

type (
	// Cursor is what stands at an offset, and the names that may be written there.
	Cursor = cursor.Cursor
	// Place is the kind of thing that is being written at a Cursor.
	Place = cursor.Place
	// Offer is one name that may be written at a Cursor.
	Offer = cursor.Offer
	// OfferKind is what an Offer names.
	OfferKind = cursor.Kind
	// OpenCall is the function call whose arguments hold a cursor.
	OpenCall = cursor.Call
)

// The places.
const (
	AtNothing    = cursor.Nowhere
	AtValue      = cursor.Value
	AtMember     = cursor.Member
	AtBareWord   = cursor.Bare
	AtItem       = cursor.Item
	AtObjectKey  = cursor.ObjectKey
	AtLabel      = cursor.Label
	AtText       = cursor.Text
	AtModulePath = cursor.ModulePath
)

// The kinds of offer.
const (
	OfferKeyword          = cursor.Keyword
	OfferConstant         = cursor.Constant
	OfferVariable         = cursor.Variable
	OfferResource         = cursor.Resource
	OfferModule           = cursor.Module
	OfferProvider         = cursor.Provider
	OfferAttribute        = cursor.Attribute
	OfferElementAttribute = cursor.ElementAttribute
	OfferKey              = cursor.Key
	OfferFunction         = cursor.Function
	OfferTypeName         = cursor.TypeName
	OfferArgument         = cursor.Argument
	OfferBlock            = cursor.Block
	OfferResourceType     = cursor.ResourceType
	OfferFolder           = cursor.Folder
)

// CursorAt classifies the cursor at an offset of a Terraform file.
func (s *Snapshot) CursorAt(ctx context.Context, path string, offset int) (*Cursor, error) {
	if s.engine.IsForeign(path) {
		return &Cursor{}, nil
	}
	return cursor.At(ctx, s.engine, path, offset)
}

// CallAt returns the innermost call of a known function around an offset, or nil.
func (s *Snapshot) CallAt(ctx context.Context, path string, offset int) (*OpenCall, error) {
	return s.queriesFor(path).callAt(ctx, offset)
}
