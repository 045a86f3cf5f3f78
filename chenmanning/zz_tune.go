package chenmanning

import "github.com/stemma/stemma/internal/knob"

func tune(name string, value float64) float64 { return knob.Get(name, value) }
