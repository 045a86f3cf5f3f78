// Package cli is the stemma command: its flags, files and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/stemma/stemma"
	"github.com/stemma/stemma/internal/textio"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// version is set by the release build; otherwise the module's version stands in.
var version string

// Main runs the program with the words in front of its own arguments, and exits.
func Main(words ...string) {
	os.Exit(Run(append(words, os.Args[1:]...), os.Stdin, os.Stdout, os.Stderr))
}

// Run runs a command line and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Whatever fails before a command starts is cobra's check of flags and arguments.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), checkFlagValues(cmd))
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteC()
	var usage *stemma.UsageError
	switch {
	case err == nil || errors.Is(err, syscall.EPIPE):
		return 0
	case !started || errors.As(err, &usage):
		say(stderr, "stemma: %v\nRun '%s --help' for usage.", err, cmd.CommandPath())
		return exitUsage
	case errors.As(err, new(*textio.Error)):
		say(stderr, "%v", err)
	case errors.Is(err, context.Canceled):
		say(stderr, "stemma: interrupted")
	default:
		say(stderr, "stemma: %v", err)
	}
	return exitFailure
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "stemma",
		Short:         "Train and run dependency parsers on Universal Dependencies treebanks",
		Example:       `  echo "I prefer the morning flight through Denver." | stemma infer --output tree`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		root.Version = info.Main.Version
	}
	root.AddCommand(
		newTrain(),
		newInfer(),
		newEval(),
		newCompare(),
		newCheck(),
		newDraw(),
		newInfo(),
		newServe(),
	)
	return root
}

// say prints a message with nothing in it that a terminal would obey.
func say(w io.Writer, format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(w, textio.Printable(strings.ReplaceAll(line, "\t", "  ")))
	}
}

// interruptible returns a context that the first Ctrl-C cancels. A second one ends the program.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// gcPercent is low because the heap is mostly weights, which cost the collector little to keep.
const gcPercent = 15

// limitRuntime keeps the whole process, collector included, to the given number of cores; 0 is all.
func limitRuntime(threads int) {
	if threads > 0 && threads < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(threads)
	}
	debug.SetGCPercent(gcPercent)
}

// english is the name that stands for the built-in model wherever a model file can be given.
const english = "english"

// openModel opens a model file, or the built-in model if the path is empty, or is "english" and no such file exists.
func openModel(path string) (*stemma.Parser, error) {
	// Loading makes little garbage, so collecting would only delay the first sentence.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	if isBuiltIn(path) {
		return stemma.English()
	}
	return stemma.Open(path)
}

func isBuiltIn(path string) bool {
	info, err := os.Stat(path)
	return path == "" || path == english && (err != nil || info.IsDir())
}
