package web

import "sync"

// Once puts each question once, and gives every asker the same answer. It is safe
// for concurrent use, and its zero value is empty.
type Once[Question comparable, Answer any] struct{ answers sync.Map }

// Ask returns the answer to a question, from ask the first time.
func (o *Once[Question, Answer]) Ask(q Question, ask func() (Answer, error)) (Answer, error) {
	answer, _ := o.answers.LoadOrStore(q, sync.OnceValues(ask))
	return answer.(func() (Answer, error))()
}
