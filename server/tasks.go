package server

import (
	"sync"
	"time"
)

// tasks counts the work in the background.
type tasks struct {
	mu      sync.Mutex
	running int
	none    chan struct{} // closed when running returns to zero
}

func (t *tasks) add(delta int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.running == 0 {
		t.none = make(chan struct{})
	}
	t.running += delta
	if t.running == 0 {
		close(t.none)
	}
}

// idle returns a channel that is closed once no task runs.
func (t *tasks) idle() <-chan struct{} {
	t.add(0)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.none
}

// finish lets cancelled tasks kill their processes. One may be stuck writing to a client that no longer reads.
func (t *tasks) finish() {
	select {
	case <-t.idle():
	case <-time.After(3 * time.Second):
	}
}

// background runs a task that may call the client. Its panic is contained.
func (s *server) background(name string, task func()) {
	s.tasks.add(1)
	go func() {
		defer s.tasks.add(-1)
		s.guard(name, task)
	}()
}

func (s *server) guard(name string, task func()) {
	_ = s.conn.Guard(name, func() error { // Guard has logged its only error
		task()
		return nil
	})
}

// job is background work that runs one at a time. However often it is asked for during a run, it runs once more.
type job struct {
	mu               sync.Mutex
	isRunning, isDue bool
}

func (s *server) schedule(j *job, name string, work func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.isDue = true
	if !j.isRunning {
		j.isRunning = true
		s.background(name, func() {
			for j.take() && s.ctx.Err() == nil {
				s.guard(name, work)
			}
		})
	}
}

func (j *job) take() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.isRunning, j.isDue = j.isDue, false
	return j.isRunning
}
