package pack

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
)

// Entry is a record and the name it is stored under.
type Entry struct {
	Section byte
	Name    string
	Record  []byte
}

// Write makes a pack. The result does not depend on the order of the entries.
func Write(address, version string, entries []Entry) ([]byte, error) {
	entries = slices.SortedFunc(slices.Values(entries), func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Name, b.Name))
	})
	records, err := newRecordArea()
	if err != nil {
		return nil, err
	}
	var index, keys []byte
	for _, entry := range entries {
		at, err := records.add(entry.Record)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		keys = append(append(keys, entry.Section), entry.Name...)
		index = appendNumbers(index, len(keys), at.start, at.end, len(entry.Record))
	}
	label := address + " " + version
	header := appendNumbers([]byte(magic), Format, 0, len(entries), len(label), len(keys))
	data := slices.Concat(header, []byte(label), index, keys, records.streams.Bytes())
	binary.LittleEndian.PutUint32(data[checksumAt:], crc32.ChecksumIEEE(data[countsAt:]))
	return data, nil
}

type extent struct{ start, end int }

// recordArea compresses records, each distinct one once.
type recordArea struct {
	streams  bytes.Buffer
	deflater *flate.Writer
	stored   map[string]extent
}

func newRecordArea() (*recordArea, error) {
	deflater, err := flate.NewWriter(nil, flate.BestCompression)
	return &recordArea{deflater: deflater, stored: map[string]extent{}}, err
}

func (a *recordArea) add(record []byte) (extent, error) {
	if at, ok := a.stored[string(record)]; ok {
		return at, nil
	}
	if len(record) == 0 || len(record) > maxRecordSize {
		return extent{}, fmt.Errorf("a pack cannot hold a record of %d bytes", len(record))
	}
	start := a.streams.Len()
	a.deflater.Reset(&a.streams)
	if _, err := a.deflater.Write(record); err != nil {
		return extent{}, err
	}
	if err := a.deflater.Close(); err != nil {
		return extent{}, err
	}
	at := extent{start, a.streams.Len()}
	a.stored[string(record)] = at
	return at, nil
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint32(data, uint32(n))
	}
	return data
}
