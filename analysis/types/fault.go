package types

import (
	"fmt"
	"strconv"
	"strings"
)

// FaultKind classifies a Fault.
type FaultKind uint8

// The kinds of fault.
const (
	Mismatch         FaultKind = iota // a value does not convert to a type
	MissingAttribute                  // an object lacks an attribute that is read
	NoAttributes                      // an attribute is read from what has none
	BadIndex                          // an index does not suit the collection
	NullUse                           // null stands where a value is needed
	NotIterable
)

// Fault is a provable reason why an operation fails.
type Fault struct {
	Kind FaultKind
	// Message is a lower-case clause. It never holds a sensitive value.
	Message string
	// Path leads from the converted value to the part at fault.
	Path []Step
	// Have is the part at fault, and Want what it had to become (nil outside conversions).
	Have, Want *Type
	// ByValue means that it is based on a constant or a length, not on types alone.
	ByValue bool
}

// Step is one move into a value: to an attribute, to an element, or to any element.
type Step struct {
	Name  string
	Index int // used when Name is empty; negative for any element
	// Secret means that the name is a key of a secret, and is not shown.
	Secret bool
}

// Where formats the path as accesses, such as `.ports[0]`.
func (f *Fault) Where() string {
	var path strings.Builder
	for _, step := range f.Path {
		switch {
		case step.Secret:
			path.WriteString("[*]")
		case step.Name != "":
			path.WriteString("." + fieldName(step.Name))
		case step.Index < 0:
			path.WriteString("[*]")
		default:
			path.WriteString("[" + strconv.Itoa(step.Index) + "]")
		}
	}
	return path.String()
}

func faultf(kind FaultKind, have *Type, format string, args ...any) *Fault {
	return &Fault{Kind: kind, Have: have, Message: fmt.Sprintf(format, args...)}
}

func (f *Fault) byValue() *Fault {
	f.ByValue = true
	return f
}

func (f *Fault) under(step Step) *Fault {
	f.Path = append([]Step{step}, f.Path...)
	return f
}

// Distribute applies an operation to each choice of a union. It fails only when every choice does.
func Distribute(t *Type, operation func(*Type) (*Type, *Fault)) (*Type, *Fault) {
	if t.kind != Union {
		return operation(t)
	}
	var joined *Type
	var reported *Fault
	byValue := false
	for _, choice := range t.Choices() {
		result, fault := operation(choice)
		if fault == nil {
			joined = Join(joined, result)
			continue
		}
		byValue = byValue || fault.ByValue
		if reported == nil || fault.Kind == MissingAttribute {
			reported = fault
		}
	}
	if joined == nil {
		reported.ByValue = byValue
		return unknowns[Failed], reported
	}
	return joined, nil
}
