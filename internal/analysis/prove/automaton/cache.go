package automaton

import (
	"fmt"
	"sync"
)

// A Cache holds the answers of Find. It is safe for concurrent use, and its zero value is empty.
type Cache struct{ answers sync.Map }

// Find is the function Find, which it calls once for each distinct query.
func (c *Cache) Find(q Query) (string, error) {
	key := fmt.Sprintf("%q %q %d %d", q.Match, q.Avoid, q.MinLength, q.MaxLength)
	once, _ := c.answers.LoadOrStore(key, sync.OnceValues(func() (string, error) { return Find(q) }))
	return once.(func() (string, error))()
}
