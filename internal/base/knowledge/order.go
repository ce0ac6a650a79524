package knowledge

import (
	"strconv"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/version"
)

// Following returns the series whose last number is one higher.
func Following(series string) string {
	cut := strings.LastIndexByte(series, '.') + 1
	last, _ := strconv.Atoi(series[cut:]) // a series is made of numbers
	return series[:cut] + strconv.Itoa(last+1)
}

// CompareSeries orders series by their numbers.
func CompareSeries(a, b string) int {
	x, _ := version.Parse(a)
	y, _ := version.Parse(b)
	return x.Compare(y)
}
