package matrix_test

import (
	"fmt"

	"github.com/matrixvet/matrixvet/matrix"
)

func text(s string) matrix.Value { return matrix.Value{Kind: matrix.String, Text: s} }

func ExampleExpand() {
	expansion, err := matrix.Expand(matrix.Matrix{
		Axes: []matrix.Axis{
			{Key: "os", Values: []matrix.Value{text("linux"), text("mac")}},
			{Key: "py", Values: []matrix.Value{{Kind: matrix.Number, Text: "3.10"}, text("3.12")}},
		},
		Exclude: [][]matrix.Field{{{Key: "OS", Value: text("MAC")}, {Key: "py", Value: text("3.1")}}},
		Include: [][]matrix.Field{{{Key: "tag", Value: text("a")}}, {{Key: "tag", Value: text("b")}, {Key: "os", Value: text("win")}}},
	})
	if err != nil {
		panic(err)
	}
	for _, job := range expansion.Jobs {
		fmt.Println(job.Name("test"))
	}
	// Output:
	// test (linux, 3.1)
	// test (linux, 3.12)
	// test (mac, 3.12)
	// test (win, b)
}

func ExampleMerges() {
	entries := []matrix.Entry{{Written: "v1.29.2"}, {Written: "v1.30.0 v1.31.0"}}
	for _, merge := range matrix.Merges(entries, true) {
		for _, part := range merge.Parts {
			fmt.Println(entries[merge.Entry].Written[part[0]:part[1]])
		}
	}
	// Output:
	// v1.30.0
	// v1.31.0
}
