package pack

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// MaxReleases is the most releases that a Series can hold.
const MaxReleases = 64

// presence is the section that says which releases have each name of another section.
const presence = 0xff

// Series is a pack that holds several releases of one provider. It is safe for concurrent use.
//
// Its label lists the versions, oldest first, with commas between them. The record under a name
// holds each distinct record that some release has for it: a set of releases, a length and the bytes.
// They are compressed together, so a variant costs little more than what changed. Section 0xff
// has one record for each other section, with a set of releases for each name in order.
// Numbers are unsigned varints, and bit i of a set stands for release i.
type Series struct {
	Address  string
	Versions []string

	pack *Pack
}

// Releases is a set of indexes into Series.Versions.
type Releases uint64

// Has reports whether the set holds a release.
func (r Releases) Has(release int) bool { return r&(1<<release) != 0 }

// Variant is a record and the releases that have it.
type Variant struct {
	Releases Releases
	Record   []byte
}

// OpenSeries is Open for a series.
func OpenSeries(data string) (*Series, error) {
	p, err := Open(data)
	if err != nil {
		return nil, err
	}
	return &Series{Address: p.Address, Versions: strings.Split(p.Version, ","), pack: p}, nil
}

// Variants returns the distinct records of a name, newest first.
func (s *Series) Variants(section byte, name string) ([]Variant, error) {
	data, err := s.pack.Record(section, name)
	if err != nil {
		return nil, err
	}
	var variants []Variant
	for rest := bytes.NewBuffer(data); rest.Len() > 0; {
		releases, setErr := binary.ReadUvarint(rest)
		length, lengthErr := binary.ReadUvarint(rest)
		if setErr != nil || lengthErr != nil || length > uint64(rest.Len()) {
			return nil, ErrDamaged
		}
		variants = append(variants, Variant{Releases(releases), rest.Next(int(length))})
	}
	return variants, nil
}

// Index lists the names that any release has in a section, and the releases that have each.
func (s *Series) Index(section byte) (names []string, releases []Releases) {
	data, _ := s.pack.Record(presence, string([]byte{section})) // a damaged index lists no release
	names = s.pack.Names(section)
	releases = make([]Releases, len(names))
	rest := bytes.NewBuffer(data)
	for i := range releases {
		set, _ := binary.ReadUvarint(rest)
		releases[i] = Releases(set)
	}
	return names, releases
}

// Release is one release of a series, which reads like a Pack.
type Release struct {
	Series *Series
	Index  int
}

// Names lists a section in order.
func (r Release) Names(section byte) []string {
	names, releases := r.Series.Index(section)
	kept := names[:0]
	for i, name := range names {
		if releases[i].Has(r.Index) {
			kept = append(kept, name)
		}
	}
	return kept
}

// Record returns nil if the release has no such name.
func (r Release) Record(section byte, name string) ([]byte, error) {
	variants, err := r.Series.Variants(section, name)
	for _, variant := range variants {
		if variant.Releases.Has(r.Index) {
			return variant.Record, nil
		}
	}
	return nil, err
}

// Entries returns all that each version holds, as WriteSeries takes it.
func (s *Series) Entries() (map[string][]Entry, error) {
	entries := map[string][]Entry{}
	for section := range byte(presence) {
		for _, name := range s.pack.Names(section) {
			variants, err := s.Variants(section, name)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			for _, variant := range variants {
				for i, version := range s.Versions {
					if variant.Releases.Has(i) {
						entries[version] = append(entries[version], Entry{section, name, variant.Record})
					}
				}
			}
		}
	}
	return entries, nil
}

type seriesKey struct {
	section byte
	name    string
}

// WriteSeries makes a series from the entries of each version. The versions are oldest first.
func WriteSeries(address string, versions []string, entries map[string][]Entry) ([]byte, error) {
	if len(versions) == 0 || len(versions) > MaxReleases {
		return nil, fmt.Errorf("a pack holds from 1 to %d releases, not %d", MaxReleases, len(versions))
	}
	variants := map[seriesKey][]Variant{}
	for i, version := range slices.Backward(versions) {
		for _, entry := range entries[version] {
			key := seriesKey{entry.Section, entry.Name}
			variants[key] = addVariant(variants[key], i, entry.Record)
		}
	}
	keys := slices.SortedFunc(maps.Keys(variants), func(a, b seriesKey) int { return cmp.Compare(a.name, b.name) })
	var joined []Entry
	indexes := map[byte][]byte{}
	for _, key := range keys {
		var record []byte
		var all Releases
		for _, variant := range variants[key] {
			record = binary.AppendUvarint(record, uint64(variant.Releases))
			record = binary.AppendUvarint(record, uint64(len(variant.Record)))
			record = append(record, variant.Record...)
			all |= variant.Releases
		}
		joined = append(joined, Entry{key.section, key.name, record})
		indexes[key.section] = binary.AppendUvarint(indexes[key.section], uint64(all))
	}
	for section, index := range indexes {
		joined = append(joined, Entry{presence, string([]byte{section}), index})
	}
	return Write(address, strings.Join(versions, ","), joined)
}

func addVariant(variants []Variant, release int, record []byte) []Variant {
	i := slices.IndexFunc(variants, func(variant Variant) bool { return bytes.Equal(variant.Record, record) })
	if i < 0 {
		return append(variants, Variant{1 << release, record})
	}
	variants[i].Releases |= 1 << release
	return variants
}
