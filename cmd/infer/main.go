// Command infer is "stemma infer".
package main

import "github.com/stemma/stemma/internal/cli"

func main() { cli.Main("infer") }
