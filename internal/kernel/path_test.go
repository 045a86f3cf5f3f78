package kernel

import (
	"fmt"
	"testing"
)

func TestChoose(t *testing.T) {
	paths := []path{pathAVX512VNNI, pathAVX512, pathAVX2, pathGo}
	for setting, want := range map[string]path{"": pathAVX512VNNI, "avx512": pathAVX512VNNI, "avx2": pathAVX2, "go": pathGo} {
		if got, err := choose(setting, paths); got != want || err != nil {
			t.Errorf("%q gives %s, %v", setting, got.label(), err)
		}
	}
	const want = `STEMMA_KERNEL is "neon", but this build and CPU can run only: avx512, avx2, go`
	if got, err := choose("neon", paths); got != pathAVX512VNNI || fmt.Sprint(err) != want {
		t.Errorf("got %s, %v", got.label(), err)
	}
}
