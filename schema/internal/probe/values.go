package probe

import (
	"iter"
	"slices"

	"tfls/schema/rule"
)

// maxRetries bounds the requests in a row that may leave one question unanswered.
const maxRetries = 10

// student is a learner that waits for an answer.
type student struct {
	*learner
	question any
	next     func() (any, bool)
	retries  int
}

// learnValues runs the learners of a type's strings and numbers side by side.
func (p *Prober) learnValues(s *session, last *memory) map[*node]*rule.Value {
	rules := map[*node]*rule.Value{}
	var waiting []*student
	for _, n := range s.nodes {
		if !n.isString() && !n.isNumber() {
			continue
		}
		l := &learner{node: n, answers: map[any][]message{}}
		next, stop := iter.Pull(func(yield func(any) bool) {
			l.yield = yield
			rules[n] = p.learnValue(l, last)
		})
		defer stop()
		question, _ := next()
		waiting = append(waiting, &student{learner: l, question: question, next: next})
	}
	for len(waiting) > 0 && s.err == nil {
		waiting = s.round(waiting)
	}
	return rules
}

// round asks as many questions as fit in one request, and returns the students that still wait.
func (s *session) round(waiting []*student) []*student {
	c := config{s.nodes[0]: nil}
	asked := map[*node]bool{}
	for _, student := range waiting {
		n := student.node
		if !slices.ContainsFunc(s.apart[n], func(other *node) bool { return asked[other] }) && s.tryToSet(c, n, student.question) {
			asked[n] = true
		}
	}
	a := s.send(c)
	if s.err != nil || len(asked) == 0 {
		return nil
	}
	messages, unclear := map[*node][]message{}, map[*node]bool{}
	for _, d := range a.others {
		subjects := s.subjects(d, c)
		if len(subjects) == 1 {
			messages[subjects[0]] = append(messages[subjects[0]], message{d.Summary, d.Detail})
		} else if slices.ContainsFunc(subjects, func(n *node) bool { return !unclear[n] }) {
			s.separate(subjects, unclear)
		}
	}
	return slices.DeleteFunc(waiting, func(student *student) bool {
		n := student.node
		if !asked[n] {
			return false
		}
		if unclear[n] || slices.ContainsFunc(a.masked, func(masked *node) bool { return masked.contains(n) }) {
			student.retries++
			return student.retries > maxRetries
		}
		student.record(student.question, messages[n])
		question, more := student.next()
		student.question, student.retries = question, 0
		return !more
	})
}

// separate splits the nodes that one message may be about into halves, which later requests keep apart.
func (s *session) separate(subjects []*node, unclear map[*node]bool) {
	half := len(subjects) / 2
	for i, n := range subjects {
		unclear[n] = true
		if i < half {
			s.apart[n] = append(s.apart[n], subjects[half:]...)
		} else {
			s.apart[n] = append(s.apart[n], subjects[:half]...)
		}
	}
}
