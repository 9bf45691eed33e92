package schema

import (
	"crypto/sha256"
	"sync"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// A Digest identifies a schema by its structure.
type Digest struct {
	Sum [sha256.Size]byte
	// Rules counts the CEL rules in and below the schema.
	Rules int
}

// Digests gives schemas their digests, and hashes each shared node once. It is not safe for concurrent use, unless all are known.
type Digests struct {
	ignore func(*Node)
	known  map[*Node]Digest
}

// NewDigests returns digests that pass over the keywords which ignore clears in a copy of each node.
func NewDigests(ignore func(*Node)) *Digests { return &Digests{ignore, map[*Node]Digest{}} }

// IgnoreDocs is for digests that are equal if the server treats the schemas alike.
func IgnoreDocs(n *Node) { n.Docs = Docs{} }

var encoders = sync.Pool{New: func() any { return new(jsonval.Encoder) }}

// Of returns the digest of a schema. That of nil is zero.
func (s *Digests) Of(n *Node) Digest {
	d, ok := s.known[n]
	if ok || n == nil {
		return d
	}
	bare := *n
	s.ignore(&bare)
	d.Rules = len(n.Rules)
	e := encoders.Get().(*jsonval.Encoder)
	defer encoders.Put(e)
	e.Reset()
	bare.WriteWith(e, func(child *Node) {
		c := s.Of(child)
		d.Rules += c.Rules
		e.Scalar(jsonval.Number, string(c.Sum[:]))
	})
	d.Sum = sha256.Sum256(e.Bytes())
	s.known[n] = d
	return d
}
