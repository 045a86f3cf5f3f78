// Package english holds the bytes of the built-in English model. Its model card is README.md in this folder.
package english

import _ "embed" // for go:embed

// Model is the model file. The linker leaves it out of a program that does not refer to it.
//
//go:embed english.model
var Model string
