// Package parallel runs independent work on every core.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns f of each item, in the items' order.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	run(len(items), func(i int) { results[i] = f(items[i]) })
	return results
}

// Each calls f for each item, and waits for all.
func Each[In any](items []In, f func(In)) {
	run(len(items), func(i int) { f(items[i]) })
}

// Do runs some functions at once, and waits for all.
func Do(fs ...func()) {
	var others sync.WaitGroup
	for _, f := range fs[1:] {
		others.Go(f)
	}
	fs[0]()
	others.Wait()
}

func run(n int, f func(int)) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1); i <= int64(n); i = next.Add(1) {
			f(int(i - 1))
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

// Indexes returns the indexes of a list, for work whose results go to several lists.
func Indexes[T any](list []T) (all []int) {
	for i := range list {
		all = append(all, i)
	}
	return all
}
