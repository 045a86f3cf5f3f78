package kernel

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C gen .

// A path is the instruction set that the kernels use.
type path uint8

const (
	pathGo path = iota
	pathAVX2
	pathAVXVNNI
	pathAVX512
	pathAVX512VNNI
	pathNEON
	pathNEONDot
)

var active, errSetting = choose(os.Getenv("STEMMA_KERNEL"), supported())

// Err reports a value of STEMMA_KERNEL that is unknown or that this CPU cannot run.
// The kernels then run as if it were not set.
func Err() error { return errSetting }

func (p path) name() string {
	return [...]string{"go", "avx2", "avxvnni", "avx512", "avx512", "neon", "neon"}[p]
}

// supported lists the paths that this build can run on this CPU, fastest first.
func supported() []path {
	avx2 := assemblyArch == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasFMA
	avx512 := avx2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasBMI2
	neon := assemblyArch == "arm64"
	var paths []path
	for p, runs := range [...]bool{
		pathGo:         true,
		pathAVX2:       avx2,
		pathAVXVNNI:    avx2 && cpu.X86.HasAVXVNNI,
		pathAVX512:     avx512,
		pathAVX512VNNI: avx512 && cpu.X86.HasAVX512VNNI,
		pathNEON:       neon,
		pathNEONDot:    neon && cpu.ARM64.HasASIMDDP,
	} {
		if runs {
			paths = append(paths, path(p))
		}
	}
	slices.Reverse(paths)
	return paths
}

func choose(setting string, paths []path) (path, error) {
	var names []string
	for _, p := range paths {
		if setting == "" || setting == p.name() {
			return p, nil
		}
		names = append(names, p.name())
	}
	return paths[0], fmt.Errorf("STEMMA_KERNEL is %q, but this build and CPU can run only: %s", setting, strings.Join(slices.Compact(names), ", "))
}
