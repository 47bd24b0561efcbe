package python

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"tfls/analysis/internal/limit"
)

// Fits reports whether count copies of something of that size stay within the limit on output.
func Fits(count int64, size int) bool {
	return count <= limit.JinjaOutput && size <= limit.JinjaOutput && max(count, 0)*int64(size) <= limit.JinjaOutput
}

// Operate applies a binary operator to known values.
func Operate(op string, left, right Value) Value {
	switch op {
	case "==", "!=":
		if isLazy(left) || isLazy(right) {
			return Unknown{}
		}
		return Equal(left, right) == (op == "==")
	case "<", "<=", ">", ">=":
		order, ok := Compare(left, right)
		if !ok {
			return mismatch(op, left, right)
		}
		return order == 0 && len(op) == 2 || order < 0 && op[0] == '<' || order > 0 && op[0] == '>'
	case "in", "not in":
		found, ok := contains(right, left)
		if !ok {
			return mismatch(op, left, right)
		}
		return found == (op == "in")
	case "~":
		return Str(left) + Str(right)
	}
	x, leftIsNumber := Float(left)
	y, rightIsNumber := Float(right)
	if !leftIsNumber || !rightIsNumber {
		return operateOnSequences(op, left, right)
	}
	if y == 0 && (op == "/" || op == "//" || op == "%") {
		return Failure("this divides by zero")
	}
	a, leftIsInteger := Integer(left)
	b, rightIsInteger := Integer(right)
	if leftIsInteger && rightIsInteger && op != "/" && (op != "**" || b >= 0) {
		return operateOnIntegers(op, a, b)
	}
	return Finite(operateOnFloats(op, x, y))
}

// Finite returns the number, or Unknown for an infinity or NaN.
func Finite(number float64) Value {
	if math.IsInf(number, 0) || math.IsNaN(number) {
		return Unknown{}
	}
	return number
}

// isLazy reports whether the value is a view or an iterator, whose operators are not modelled.
func isLazy(value Value) bool {
	list, ok := value.(*List)
	return ok && !list.Indexed()
}

func mismatch(op string, left, right Value) Value {
	if isLazy(left) || isLazy(right) {
		return Unknown{}
	}
	return Failf("Jinja cannot apply %s to %s and %s", op, TypeName(left), TypeName(right))
}

func operateOnIntegers(op string, a, b int64) Value {
	result, y := big.NewInt(a), big.NewInt(b)
	switch op {
	case "+":
		result.Add(result, y)
	case "-":
		result.Sub(result, y)
	case "*":
		result.Mul(result, y)
	case "**":
		if b > 64 {
			return Unknown{}
		}
		result.Exp(result, y, nil)
	default:
		_, remainder := result.QuoRem(result, y, new(big.Int))
		if remainder.Sign() == -y.Sign() { // Python rounds down, Go towards zero
			result.Sub(result, big.NewInt(1))
			remainder.Add(remainder, y)
		}
		if op == "%" {
			result = remainder
		}
	}
	if !result.IsInt64() {
		return Unknown{}
	}
	return result.Int64()
}

func operateOnFloats(op string, x, y float64) float64 {
	switch op {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "**":
		return math.Pow(x, y)
	}
	remainder := math.Mod(x, y)
	if remainder != 0 && remainder < 0 != (y < 0) {
		remainder += y
	}
	if op == "%" {
		return remainder
	}
	return math.Round((x - remainder) / y)
}

func operateOnSequences(op string, left, right Value) Value {
	if _, ok := Integer(left); ok && op == "*" {
		left, right = right, left
	}
	count, isCount := Integer(right)
	switch left := left.(type) {
	case string:
		other, isText := right.(string)
		switch {
		case op == "+" && isText:
			return left + other
		case op == "%":
			return Percent(left, right)
		case op == "*" && isCount && Fits(count, len(left)):
			return strings.Repeat(left, int(max(count, 0)))
		case op == "*" && isCount:
			return Unknown{}
		}
	case *List:
		other, isList := right.(*List)
		switch {
		case op == "+" && isList && other.Kind == left.Kind && left.Indexed():
			return &List{Kind: left.Kind, Items: slices.Concat(left.Items, other.Items)}
		case op == "*" && isCount && left.Indexed() && Fits(count, BytesPerStep*len(left.Items)):
			return &List{Kind: left.Kind, Items: slices.Repeat(left.Items, int(max(count, 0)))}
		case op == "*" && isCount:
			return Unknown{}
		}
	}
	return mismatch(op, left, right)
}

// Equal is Python's == of known values.
func Equal(left, right Value) bool {
	switch left := left.(type) {
	case *List:
		other, ok := right.(*List)
		return ok && left.Kind == other.Kind && slices.EqualFunc(left.Items, other.Items, Equal)
	case *Dict:
		other, ok := right.(*Dict)
		if !ok || len(left.Keys) != len(other.Keys) {
			return false
		}
		for i, key := range left.Keys {
			if value, found := other.Get(key); !found || !Equal(left.Values[i], value) {
				return false
			}
		}
		return true
	}
	a, _ := hashKey(left)
	b, ok := hashKey(right)
	return ok && a == b
}

// Compare orders known values, if Python can.
func Compare(left, right Value) (int, bool) {
	switch left := left.(type) {
	case string:
		other, ok := right.(string)
		return strings.Compare(left, other), ok
	case *List:
		other, ok := right.(*List)
		if !ok || left.Kind != other.Kind || !left.Indexed() {
			return 0, false
		}
		for i := range min(len(left.Items), len(other.Items)) {
			if !Equal(left.Items[i], other.Items[i]) {
				return Compare(left.Items[i], other.Items[i])
			}
		}
		return cmp.Compare(len(left.Items), len(other.Items)), true
	}
	x, leftOK := Float(left)
	y, rightOK := Float(right)
	return cmp.Compare(x, y), leftOK && rightOK
}

// Sort is a stable sort by key. It is false if two keys cannot be compared.
func Sort(items []Value, key func(Value) Value, reverse bool) bool {
	keyed := make([][2]Value, len(items))
	for i, item := range items {
		keyed[i] = [2]Value{key(item), item}
	}
	ordered := true
	slices.SortStableFunc(keyed, func(a, b [2]Value) int {
		order, ok := Compare(a[0], b[0])
		ordered = ordered && ok
		if reverse {
			return -order
		}
		return order
	})
	for i := range items {
		items[i] = keyed[i][1]
	}
	return ordered
}

func contains(container, item Value) (found, ok bool) {
	switch container := container.(type) {
	case string:
		part, ok := item.(string)
		return strings.Contains(container, part), ok
	case *Dict:
		_, found := container.Get(item)
		_, isKey := hashKey(item)
		return found && isKey, true
	}
	items, ok := Elements(container)
	return slices.ContainsFunc(items, func(other Value) bool { return Equal(item, other) }), ok
}

// Index is container[key] of data.
func Index(container, key Value) (Value, bool) {
	var items []Value
	switch container := container.(type) {
	case *Dict:
		return container.Get(key)
	case string:
		items, _ = Elements(container)
	case *List:
		if container.Indexed() {
			items = container.Items
		}
	}
	at, ok := Integer(key)
	if at < 0 {
		at += int64(len(items))
	}
	if !ok || at < 0 || at >= int64(len(items)) {
		return nil, false
	}
	return items[at], true
}

// Slice is container[start:stop:step] of data.
func Slice(container Value, bounds [3]Value) Value {
	list, isList := container.(*List)
	_, isText := container.(string)
	step, stepOK := Integer(bounds[2])
	if bounds[2] == nil {
		step, stepOK = 1, true
	}
	if !isText && (!isList || !list.Indexed()) || !stepOK || step == 0 || !Fits(step, 1) || !Fits(-step, 1) {
		return Unknown{}
	}
	items, _ := Elements(container)
	start, stop, ok := sliceEnds(bounds, int64(len(items)), step)
	if !ok {
		return Unknown{}
	}
	var picked []Value
	for at := start; step > 0 && at < stop || step < 0 && at > stop; at += step {
		picked = append(picked, items[at])
	}
	if isText {
		return Join(picked, "")
	}
	return &List{Kind: list.Kind, Items: picked}
}

func sliceEnds(bounds [3]Value, length, step int64) (start, stop int64, ok bool) {
	low, high := int64(0), length
	ends := [2]int64{low, high}
	if step < 0 {
		low, high = -1, length-1
		ends = [2]int64{high, low}
	}
	for i := range ends {
		at, isInteger := Integer(bounds[i])
		if at < 0 {
			at += length
		}
		if isInteger {
			ends[i] = min(max(at, low), high)
		} else if bounds[i] != nil {
			return 0, 0, false
		}
	}
	return ends[0], ends[1], true
}

// Join prints known items with a separator between them.
func Join(items []Value, separator string) Value {
	if !Fits(int64(len(items)), len(separator)) {
		return Unknown{}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = Str(item)
	}
	return strings.Join(texts, separator)
}
