package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A choice is a flag whose value is one of a list.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "name" }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// addChoice adds a flag that takes one of the allowed values, and offers them to the shell's completion.
func addChoice(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	cmd.Flags().Var(choice{value, allowed}, name, strings.Join(allowed, "|")+": "+usage)
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
}

// checkFlagValues refuses a count below 1 and an empty name. The library would take either for "use the default".
// It also refuses "-", which would be taken for a file of that name.
func checkFlagValues(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case flag.Value.Type() == "int" && (value == "0" || strings.HasPrefix(value, "-")):
			err = fmt.Errorf("--%s must be 1 or more", flag.Name)
		case value == "" || value == "[]" && flag.Value.Type() != "string":
			err = fmt.Errorf("--%s is empty", flag.Name)
		case isDash(flag.Value):
			err = fmt.Errorf("--%s does not take -: name a file, which can be /dev/stdin or /dev/stdout", flag.Name)
		}
	})
	return err
}

func isDash(value pflag.Value) bool {
	if list, ok := value.(pflag.SliceValue); ok {
		return slices.Contains(list.GetSlice(), stdinName)
	}
	return value.String() == stdinName
}
