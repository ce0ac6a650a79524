package tools

import "github.com/matrixvet/matrixvet/internal/simulate/world"

// Actions and Programs are the models that this observer brings, by name.
var (
	Actions  = map[string]world.Action{}
	Programs = map[string]world.Program{}
)

// Observer reads one job's events.
type Observer struct{ facts Facts }

// New returns an observer for one job.
func New() *Observer { return &Observer{} }

// Observe takes the next event.
func (o *Observer) Observe(world.Event) {}

// Facts returns what the job does, after its last event.
func (o *Observer) Facts() Facts { return o.facts }
