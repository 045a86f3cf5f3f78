// Command train is "stemma train".
package main

import "github.com/stemma/stemma/internal/cli"

func main() { cli.Main("train") }
