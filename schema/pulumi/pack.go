package pulumi

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"tfls/schema/internal/pack"
)

// Format is the version of a Pulumi pack.
//
// The index of a large package alone is megabytes, so the file is a hash table of
// small ordinary packs, each with its own checksum. A look-up reads one of them.
// With little-endian 32-bit numbers:
//
//	number of packs
//	start of each pack, and the end of the last
//	packs: the head, the lists of tokens, then the buckets
const Format = 2

const (
	headPack = iota
	listPack
	firstBucket

	bucketEntries = 8
	headSection   = 'h'
)

// Pack returns the package in the form that OpenPack reads. The stamp says what it was made from.
func (p *Package) Pack(stamp string) ([]byte, error) {
	groups, err := p.entries()
	if err != nil {
		return nil, err
	}
	start := 4 * (len(groups) + 2)
	index := binary.LittleEndian.AppendUint32(nil, uint32(len(groups)))
	var body []byte
	for i, entries := range groups {
		part, err := pack.Write(partLabel(i, len(groups)), stamp, entries)
		if err != nil {
			return nil, err
		}
		index = binary.LittleEndian.AppendUint32(index, uint32(start+len(body)))
		body = append(body, part...)
	}
	return append(binary.LittleEndian.AppendUint32(index, uint32(start+len(body))), body...), nil
}

// partLabel ties a pack to its place, so that damage to the table cannot pass for a missing token.
func partLabel(i, count int) string { return fmt.Sprint(i, "/", count) }

func (p *Package) entries() ([][]pack.Entry, error) {
	var lists, records []pack.Entry
	for _, section := range []Section{Resources, Functions, Types} {
		tokens := p.Tokens(section)
		lists = append(lists, pack.Entry{Section: byte(section), Record: []byte(strings.Join(tokens, "\x00") + "\x00")})
		for _, token := range tokens {
			spec, err := p.Lookup(section, token)
			if err != nil {
				return nil, err
			}
			record, err := json.Marshal(spec, json.Deterministic(true))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", token, err)
			}
			records = append(records, pack.Entry{Section: byte(section), Name: token, Record: record})
		}
	}
	groups := make([][]pack.Entry, firstBucket+1+len(records)/bucketEntries)
	groups[headPack] = []pack.Entry{{Section: headSection, Record: fmt.Append(nil, p.Name, "\x00", p.Version, "\x00", p.Bridged)}}
	groups[listPack] = lists
	for _, entry := range records {
		i := bucket(entry.Name, len(groups))
		groups[i] = append(groups[i], entry)
	}
	return groups, nil
}

func bucket(token string, count int) int {
	return firstBucket + int(crc32.ChecksumIEEE([]byte(family(token)))%uint32(count-firstBucket))
}

// family is the same for all the spellings of a token that Pulumi tries, so one read answers for them all.
func family(token string) string {
	parts := strings.Split(strings.ToLower(token), ":")
	name, module := parts[len(parts)-1], "index"
	if len(parts) > 2 {
		module = strings.TrimSuffix(parts[1], "/"+name)
	}
	return module + ":" + name
}

// OpenPack reads the head of a pack that has the stamp. If another part later proves
// damaged, the package goes on with what remake returns.
func OpenPack(path, stamp string, remake func() (*Package, error)) (*Package, error) {
	file := &packFile{path: path, stamp: stamp, remake: sync.OnceValues(remake)}
	head, err := file.unnamed(headPack, headSection)
	if err != nil {
		return nil, err
	}
	fields := strings.Split(string(head), "\x00")
	if len(fields) != 3 {
		return nil, pack.ErrDamaged
	}
	return &Package{Name: fields[0], Version: fields[1], Bridged: fields[2] == "true", source: file}, nil
}

// packFile keeps no file open, so the cache can be replaced or removed under a running server.
type packFile struct {
	path, stamp string
	remake      func() (*Package, error)
	specs       sync.Map // by section and token
	last        atomic.Pointer[readBucket]
}

// readBucket is a bucket, and the family of tokens for which it was read.
type readBucket struct {
	*pack.Pack
	family string
}

func (f *packFile) lookup(section Section, token string) (*Spec, error) {
	key := string(section) + token
	if spec, ok := f.specs.Load(key); ok {
		return spec.(*Spec), nil
	}
	var spec *Spec
	record, err := f.record(byte(section), token)
	if err == nil && record == nil {
		return nil, nil
	}
	if err == nil && json.Unmarshal(record, &spec) == nil {
		f.specs.Store(key, spec)
		return spec, nil
	}
	remade, err := f.remake()
	if err != nil {
		return nil, err
	}
	return remade.Lookup(section, token)
}

func (f *packFile) tokens(section Section) ([]string, error) {
	if list, err := f.unnamed(listPack, byte(section)); err == nil {
		return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 }), nil
	}
	remade, err := f.remake()
	if err != nil {
		return nil, err
	}
	return remade.Tokens(section), nil
}

// unnamed reads a section of the head or of the lists.
func (f *packFile) unnamed(i int, section byte) ([]byte, error) {
	part, err := f.part(func(int) int { return i })
	if err != nil {
		return nil, err
	}
	return part.Record(section, "")
}

// record reads a token, in any case. It is nil if there is none.
func (f *packFile) record(section byte, name string) ([]byte, error) {
	part := f.last.Load()
	if part == nil || part.family != family(name) {
		read, err := f.part(func(count int) int { return bucket(name, count) })
		if err != nil {
			return nil, err
		}
		part = &readBucket{read, family(name)}
		f.last.Store(part)
	}
	names := part.Names(section)
	if i := slices.IndexFunc(
		names,
		func(other string) bool { return strings.EqualFold(other, name) },
	); i >= 0 &&
		!slices.Contains(names, name) {
		name = names[i]
	}
	return part.Record(section, name)
}

func (f *packFile) part(choose func(count int) int) (*pack.Pack, error) {
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	count, _, err := numbersAt(file, 0)
	if err != nil || count <= firstBucket || count > info.Size()/4 {
		return nil, pack.ErrDamaged
	}
	i := choose(int(count))
	start, end, err := numbersAt(file, 4*int64(i+1))
	if err != nil || start > end || end > info.Size() {
		return nil, pack.ErrDamaged
	}
	data := make([]byte, end-start)
	if _, err := file.ReadAt(data, start); err != nil {
		return nil, err
	}
	part, err := pack.OpenChecked(data)
	if err == nil && (part.Address != partLabel(i, int(count)) || part.Version != f.stamp) {
		return nil, errors.New("the pack was made from something else")
	}
	return part, err
}

func numbersAt(file io.ReaderAt, at int64) (first, second int64, err error) {
	var pair [8]byte
	_, err = file.ReadAt(pair[:], at)
	return int64(binary.LittleEndian.Uint32(pair[:])), int64(binary.LittleEndian.Uint32(pair[4:])), err
}
