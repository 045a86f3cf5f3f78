// Command stemma trains, runs, scores and compares dependency parsers.
package main

import "github.com/stemma/stemma/internal/cli"

func main() { cli.Main() }
