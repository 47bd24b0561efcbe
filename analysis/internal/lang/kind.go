package lang

// Kind is what a declaration declares. Zero is no kind.
type Kind uint8

// The kinds of a module's declarations. Another language adds its own with newKind.
const (
	VariableKind Kind = iota + 1
	LocalKind
	OutputKind
	CallKind
	ResourceKind
	DataKind
	EphemeralKind
	ActionKind
	CheckKind
	ProviderKind
	SettingsKind
	LanguageKind
	MovedKind
	ImportKind
	RemovedKind
)

type kindFacts struct {
	prefix, noun string
	typed        bool // a provider defines it, and its first label is a type
	qualified    bool // its first label is a type, which no provider defines
	call         bool // it runs a module or a stack with inputs
	unnamed      bool
}

var kinds = []kindFacts{
	VariableKind:  {prefix: "var", noun: "variable"},
	LocalKind:     {prefix: "local", noun: "local value"},
	OutputKind:    {prefix: "output", noun: "output"},
	CallKind:      {prefix: "module", noun: "module", call: true},
	ResourceKind:  {noun: "resource", typed: true},
	DataKind:      {prefix: "data", noun: "data source", typed: true},
	EphemeralKind: {prefix: "ephemeral", noun: "ephemeral resource", typed: true},
	ActionKind:    {prefix: "action", noun: "action", typed: true},
	CheckKind:     {prefix: "check", noun: "check"},
	ProviderKind:  {prefix: "provider", noun: "provider configuration"},
	SettingsKind:  {prefix: "terraform", noun: "terraform block", unnamed: true},
	LanguageKind:  {prefix: "language", noun: "language block", unnamed: true},
	MovedKind:     {prefix: "moved", noun: "moved block", unnamed: true},
	ImportKind:    {prefix: "import", noun: "import block", unnamed: true},
	RemovedKind:   {prefix: "removed", noun: "removed block", unnamed: true},
}

// ArgumentKind is the kind of an argument at the top of a file, in a language that has those.
var ArgumentKind = newKind(kindFacts{noun: "argument"})

// newKind adds a kind. Only the initialiser of a package variable may call it.
func newKind(facts kindFacts) Kind {
	kinds = append(kinds, facts)
	return Kind(len(kinds) - 1)
}

// Prefix is the word that the address of such a declaration starts with. A resource has none.
func (k Kind) Prefix() string { return kinds[k].prefix }

// Noun names the kind in messages.
func (k Kind) Noun() string { return kinds[k].noun }

// HasType reports whether a provider defines declarations of this kind.
func (k Kind) HasType() bool { return kinds[k].typed }

// HasTwoLabels reports whether the address of such a declaration holds a type before its name.
func (k Kind) HasTwoLabels() bool { return kinds[k].typed || kinds[k].qualified }

// IsCall reports whether declarations of this kind run a module or a stack, and have its outputs.
func (k Kind) IsCall() bool { return kinds[k].call }

// IsNamed reports whether declarations of this kind have an address, which must be unique in their module.
func (k Kind) IsNamed() bool { return k != 0 && !kinds[k].unnamed }
