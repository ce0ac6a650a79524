package writes

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// shardPair is two options, or two variables, that give a shard's number and the total.
type shardPair struct {
	index, total string
	fromOne      bool
}

var (
	shardOptions = []shardPair{
		{"--group", "--splits", true}, // the README of jerry-git/pytest-split
		{"--test-group", "--test-group-count", false},
		{"--shard-id", "--num-shards", false},
		{"--shard-index", "--total-shards", false},
		{"--shard-index", "--shard-count", false},
	}
	shardVariables = []shardPair{
		{"GTEST_SHARD_INDEX", "GTEST_TOTAL_SHARDS", false},
		{"CI_NODE_INDEX", "CI_NODE_TOTAL", false},
		{"SPLIT_INDEX", "SPLIT", false}, // src/parse-inputs.js of bahmutov/cypress-split
		{"SPLIT_INDEX1", "SPLIT", true},
	}
)

const (
	// fractionOptions take a shard as NUMBER/TOTAL, and countFromOne are the runners known to start at 1.
	// --test-shard is from Node's command-line manual.
	fractionOptions world.Names = "--shard --test-shard --partition"
	countFromOne    world.Names = "playwright jest vitest nextest"
)

func (o *Observer) shardCommand(c *world.Command) {
	if world.Names("echo printf").Has(c.Name()) {
		return
	}
	o.shardWords(c.Args, &c.Site)
	o.shardEnvironment(&c.Site)
}

func (o *Observer) shardEnvironment(at *world.Site) {
	if at.Env == o.unsharded {
		return
	}
	o.unsharded = at.Env
	for _, pair := range shardVariables {
		// Knapsack Pro's queue hands all tests to however many jobs there are.
		if at.Env.Has(pair.index) && at.Env.Has(pair.total) && !at.Env.Has("KNAPSACK_PRO_FIXED_QUEUE_SPLIT") {
			index, _ := at.Getenv(pair.index)
			total, _ := at.Getenv(pair.total)
			o.shard(Shard{index, total, pair.fromOne, total.At()}, at)
			o.unsharded = world.Env{}
		}
	}
}

// shardAction finds a test command among the inputs of an action that runs it, or a shard among its variables.
func (o *Observer) shardAction(a *world.ActionUsed) {
	if a.Knowledge != world.Opaque {
		return
	}
	o.shardEnvironment(&a.Site)
	a.With.Leaves(func(input value.Value) {
		if strings.Contains(input.Text.String(), "--") {
			o.shardWords(input.Text.Fields(), &a.Site)
		}
	})
}

func (o *Observer) shardWords(words []value.Text, at *world.Site) {
	given := func(names world.Names) (value.Text, bool) {
		text, found := world.FindOption(words, names)
		return text.Trim(`"'`), found
	}
	if !slices.ContainsFunc(words, mayGiveAShard) {
		return
	}
	// A package manager hands on what follows "--".
	words = slices.DeleteFunc(slices.Clone(words), func(word value.Text) bool { return word.String() == "--" })
	if fraction, ok := given(fractionOptions); ok {
		// nextest writes hash:1/3.
		index, total, _ := fraction.From(strings.IndexByte(fraction.String(), ':') + 1).Cut("/")
		fromOne := slices.ContainsFunc(words, func(word value.Text) bool { return countFromOne.Has(word.String()) })
		o.shard(Shard{index, total, fromOne, at.At}, at)
	}
	for _, pair := range shardOptions {
		if total, ok := given(world.Names(pair.total)); ok {
			if index, ok := given(world.Names(pair.index)); ok {
				o.shard(Shard{index, total, pair.fromOne, at.At}, at)
			}
		}
	}
}

// mayGiveAShard spares nearly all commands the parsing of their options.
func mayGiveAShard(word value.Text) bool {
	if !strings.HasPrefix(word.String(), "--") {
		return false
	}
	name, _, _ := strings.Cut(word.String(), "=")
	isIndex := func(pair shardPair) bool { return pair.index == name }
	return fractionOptions.Has(name) || slices.ContainsFunc(shardOptions, isIndex)
}

func (o *Observer) shard(s Shard, at *world.Site) {
	s.At = s.At.FirstLine()
	if s.At.File == nil {
		s.At = at.At.FirstLine()
	}
	last := len(o.facts.Shards) - 1
	if last < 0 || o.facts.Shards[last].At != s.At || !o.facts.Shards[last].Index.Equal(s.Index) {
		o.facts.Shards = append(o.facts.Shards, s)
	}
}
