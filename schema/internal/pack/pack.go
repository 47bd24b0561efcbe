// Package pack reads and writes the container that holds one provider's schema:
// a sorted index and one compressed record per name. Opening a pack reads its
// header alone, and a look-up is a binary search in place.
//
// Version 1, with little-endian 32-bit numbers:
//
//	"TFLSPACK"
//	format version
//	CRC-32 (IEEE) of all that follows
//	number of entries, length of the label, length of the keys
//	label    the provider's address, a space, its version
//	entries  end of key, start of record, end of record, size when inflated
//	keys     a section byte and a name each, sorted
//	records  DEFLATE streams; entries with equal records share one
package pack

import (
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sort"
	"strings"
	"sync"
)

// Format is the version of the container and of the records in it.
const Format = 1

const (
	magic         = "TFLSPACK"
	formatAt      = len(magic)
	checksumAt    = formatAt + 4
	countsAt      = checksumAt + 4
	headerSize    = countsAt + 3*4
	entrySize     = 4 * 4
	maxRecordSize = 64 << 20
	// maxInflation is the most that DEFLATE can expand its input.
	maxInflation = 1032
)

// ErrDamaged says that a pack's bytes are not those that were written.
var ErrDamaged = errors.New("the pack is damaged")

// Pack is an open pack. It is safe for concurrent use.
type Pack struct {
	Address, Version string

	entries, keys, records string
}

// Open reads a pack in place without its checksum, which would touch every page.
// No input makes a Pack panic.
func Open(data string) (*Pack, error) {
	if len(data) < headerSize || !strings.HasPrefix(data, magic) {
		return nil, errors.New("not a schema pack")
	}
	if format := number(data, formatAt); format != Format {
		return nil, fmt.Errorf("the pack has format %d; this program reads format %d", format, Format)
	}
	label := uint64(headerSize)
	entries := label + number(data, countsAt+4)
	keys := entries + number(data, countsAt)*entrySize
	records := keys + number(data, countsAt+8)
	if records > uint64(len(data)) {
		return nil, ErrDamaged
	}
	p := &Pack{entries: data[entries:keys], keys: data[keys:records], records: data[records:]}
	p.Address, p.Version, _ = strings.Cut(data[label:entries], " ")
	return p, nil
}

// OpenChecked is Open for bytes that may have been damaged: it tests the checksum.
func OpenChecked(data []byte) (*Pack, error) {
	text := string(data)
	p, err := Open(text)
	if err != nil {
		return nil, err
	}
	if number(text, checksumAt) != uint64(crc32.ChecksumIEEE(data[countsAt:])) {
		return nil, ErrDamaged
	}
	return p, nil
}

// Names lists a section in order.
func (p *Pack) Names(section byte) []string {
	prefix := string([]byte{section})
	var names []string
	for i := p.search(prefix); i < p.count(); i++ {
		name, ok := strings.CutPrefix(p.key(i), prefix)
		if !ok {
			break
		}
		names = append(names, name)
	}
	return names
}

// Record inflates one record. It returns nil if the pack has no such name.
func (p *Pack) Record(section byte, name string) ([]byte, error) {
	key := string([]byte{section}) + name
	i := p.search(key)
	if i == p.count() || p.key(i) != key {
		return nil, nil
	}
	at := i * entrySize
	stream := slice(p.records, number(p.entries, at+4), number(p.entries, at+8))
	size := number(p.entries, at+12)
	if size == 0 || size > maxRecordSize || size > uint64(len(stream))*maxInflation {
		return nil, ErrDamaged
	}
	record := make([]byte, size)
	if err := inflate(record, stream); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return record, nil
}

func (p *Pack) count() int { return len(p.entries) / entrySize }

func (p *Pack) search(key string) int {
	return sort.Search(p.count(), func(i int) bool { return p.key(i) >= key })
}

func (p *Pack) key(i int) string {
	var start uint64
	if i > 0 {
		start = number(p.entries, (i-1)*entrySize)
	}
	return slice(p.keys, start, number(p.entries, i*entrySize))
}

// slice is s[start:end], or "" if that is out of range.
func slice(s string, start, end uint64) string {
	if start > end || end > uint64(len(s)) {
		return ""
	}
	return s[start:end]
}

func number(s string, at int) uint64 {
	return uint64(s[at]) | uint64(s[at+1])<<8 | uint64(s[at+2])<<16 | uint64(s[at+3])<<24
}

// inflaters holds idle decompressors: each has a window far larger than most records.
var inflaters sync.Pool

func inflate(record []byte, stream string) error {
	source := strings.NewReader(stream)
	inflater, reused := inflaters.Get().(io.ReadCloser)
	if !reused {
		inflater = flate.NewReader(source)
	} else if err := inflater.(flate.Resetter).Reset(source, nil); err != nil {
		return err
	}
	defer inflaters.Put(inflater)
	_, err := io.ReadFull(inflater, record)
	return err
}
