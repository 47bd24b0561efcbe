package rule

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
)

// Version is the version of the encoding.
const Version = 1

// row is a stored block. It refers to its nested blocks by the numbers of earlier rows.
type row struct {
	Block
	Rows map[string]int `json:"b,omitempty"`
}

// Encode makes the record of one type: a JSON list of its distinct blocks, with the root last.
// Equal rules give equal bytes.
func Encode(root *Block) ([]byte, error) {
	e := encoder{byPointer: map[*Block]int{}, byText: map[string]int{}}
	if _, err := e.add(root); err != nil {
		return nil, err
	}
	return json.Marshal(e.rows)
}

type encoder struct {
	rows      []json.RawMessage
	byPointer map[*Block]int
	byText    map[string]int
}

func (e *encoder) add(block *Block) (int, error) {
	if number, ok := e.byPointer[block]; ok {
		return number, nil
	}
	stored := row{Block: *block, Rows: map[string]int{}}
	for _, name := range slices.Sorted(maps.Keys(block.Blocks)) {
		number, err := e.add(block.Blocks[name])
		if err != nil {
			return 0, err
		}
		stored.Rows[name] = number
	}
	text, err := json.Marshal(stored)
	if err != nil {
		return 0, err
	}
	number, ok := e.byText[string(text)]
	if !ok {
		number = len(e.rows)
		e.rows = append(e.rows, text)
		e.byText[string(text)] = number
	}
	e.byPointer[block] = number
	return number, nil
}

var errDamaged = errors.New("the rules are damaged")

// Decode reads what Encode wrote.
func Decode(record []byte) (*Block, error) {
	var rows []row
	if err := json.Unmarshal(record, &rows); err != nil || len(rows) == 0 {
		return nil, errors.Join(errDamaged, err)
	}
	for i := range rows {
		rows[i].Blocks = make(map[string]*Block, len(rows[i].Rows))
		for name, number := range rows[i].Rows {
			if number < 0 || number >= i {
				return nil, errDamaged
			}
			rows[i].Blocks[name] = &rows[number].Block
		}
	}
	return &rows[len(rows)-1].Block, nil
}
