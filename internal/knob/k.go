// Package knob is scratch.
package knob

import (
	"os"
	"strconv"
	"strings"
)

var m = func() map[string]float64 {
	m := map[string]float64{}
	for _, f := range strings.Fields(os.Getenv("TUNE")) {
		k, v, _ := strings.Cut(f, "=")
		m[k], _ = strconv.ParseFloat(v, 64)
	}
	return m
}()

// Get is scratch.
func Get(n string, v float64) float64 {
	if x, ok := m[n]; ok {
		return x
	}
	return v
}
