package automaton

import (
	"encoding/binary"
	"slices"
)

// A graph is the deterministic product of some programs, as far as it has been explored.
type graph struct {
	query    Query
	programs []*program
	alphabet []rune
	states   []*state
	index    map[string]int32
	steps    int
}

type state struct {
	// threads has an entry for each program, and is dropped once the state is expanded.
	threads []threads
	// last is the context of the character before, or -1.
	last   rune
	isGoal bool
	edges  []edge
	// from is the edge by which the state was first reached, turned round, and depth is the length of that path.
	from  edge
	depth int64
}

type threads struct {
	at      []uint32
	matched bool
}

type edge struct {
	char rune
	to   int32
}

// explore makes the states, until it meets a goal whose depth is a length that fits. It returns that, or -1.
func (g *graph) explore() (goal int32, err error) {
	g.add(&state{threads: make([]threads, len(g.programs)), last: -1})
	for i := int32(0); int(i) < len(g.states); i++ {
		s := g.states[i]
		if s.isGoal && s.depth >= g.query.MinLength {
			return i, nil
		}
		if len(g.states) > MaxStates || g.steps > maxSteps {
			return -1, ErrLimit
		}
		if s.depth != g.query.MaxLength {
			g.expand(s, i)
		}
		s.threads = nil
	}
	return -1, nil
}

func (g *graph) expand(s *state, index int32) {
	readers := map[rune][]threads{}
	for _, c := range g.alphabet {
		context := contextOf(c)
		if readers[context] == nil {
			readers[context] = g.follow(s, context)
		}
		next := &state{threads: make([]threads, len(g.programs)), last: context, from: edge{c, index}, depth: s.depth + 1}
		alive := true
		// An edge costs about as much as following so many instructions.
		g.steps += 16
		for i, p := range g.programs {
			t := readers[context][i]
			g.steps += len(t.at)
			t.at = p.read(t.at, c)
			next.threads[i] = t
			if t.matched && !p.wanted || p.wanted && p.anchored && !t.matched && len(t.at) == 0 {
				alive = false
				break
			}
		}
		if !alive {
			continue
		}
		if to := g.add(next); !slices.ContainsFunc(s.edges, func(e edge) bool { return e.to == to }) {
			s.edges = append(s.edges, edge{c, to})
		}
	}
}

// follow runs each program up to the next character. One that has matched stays so.
func (g *graph) follow(s *state, next rune) []threads {
	all := make([]threads, len(g.programs))
	for i, p := range g.programs {
		all[i].matched = s.threads[i].matched
		if !all[i].matched {
			all[i].at, all[i].matched = p.follow(s.threads[i].at, s.last, next, &g.steps)
		}
	}
	return all
}

// add returns the index of a state, which may be known already.
func (g *graph) add(s *state) int32 {
	key := []byte{byte(s.last)}
	for _, t := range s.threads {
		if t.matched {
			key = append(key, 1)
		}
		for _, pc := range t.at {
			key = binary.AppendUvarint(key, uint64(pc)+2)
		}
		key = append(key, 0)
	}
	if i, ok := g.index[string(key)]; ok {
		return i
	}
	s.isGoal = true
	for i, t := range g.follow(s, -1) {
		s.isGoal = s.isGoal && t.matched == g.programs[i].wanted
	}
	g.index[string(key)], g.states = int32(len(g.states)), append(g.states, s)
	return int32(len(g.states) - 1)
}

func (g *graph) pathTo(i int32) string {
	var text []rune
	for ; i > 0; i = g.states[i].from.to {
		text = append(text, g.states[i].from.char)
	}
	slices.Reverse(text)
	return string(text)
}

// walkOfLength returns the shortest walk to a goal that is long enough.
func (g *graph) walkOfLength() (string, error) {
	// Layer n marks the states from which a goal is exactly n steps away. Once a layer repeats, so do all that follow.
	layer := make([]byte, len(g.states))
	for i, s := range g.states {
		if s.isGoal {
			layer[i] = 1
		}
	}
	var layers []string
	seen := map[string]int64{}
	loop, repeats := int64(0), false
	q := g.query
	for !repeats {
		n := int64(len(layers))
		layers = append(layers, string(layer))
		seen[layers[n]] = n
		if n >= q.MinLength && layer[0] == 1 || n == q.MaxLength {
			break
		}
		for i, s := range g.states {
			layer[i] = 0
			g.steps += 1 + len(s.edges)/4
			if slices.ContainsFunc(s.edges, func(e edge) bool { return layers[n][e.to] == 1 }) {
				layer[i] = 1
			}
		}
		if g.steps > maxSteps {
			return "", ErrLimit
		}
		loop, repeats = seen[string(layer)]
	}
	count := int64(len(layers))
	layerAt := func(n int64) string {
		if n >= count {
			n = loop + (n-loop)%(count-loop)
		}
		return layers[n]
	}
	for n := q.MinLength; n-q.MinLength <= count && (q.MaxLength < 0 || n <= q.MaxLength); n++ {
		if layerAt(n)[0] == 0 {
			continue
		}
		if n > MaxLength {
			return "", ErrTooLong
		}
		text := make([]rune, 0, n)
		for s := g.states[0]; n > 0; n-- {
			next := layerAt(n - 1)
			e := s.edges[slices.IndexFunc(s.edges, func(e edge) bool { return next[e.to] == 1 })]
			text, s = append(text, e.char), g.states[e.to]
		}
		return string(text), nil
	}
	return "", ErrNone
}
