package main

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"
)

// dispatch returns Go that declares an architecture's assembly and calls the active
// path's. It uses switches, as calls through function values would make operands escape.
func dispatch(kernels []kernel, arch, constraint string) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\npackage kernel\n\nconst assemblyArch = %q\n", header(constraint), arch)
	for _, k := range kernels {
		var cases, declarations strings.Builder
		for _, version := range targets {
			var paths []string
			for _, t := range targets {
				if t.arch == arch && k.codeFor(t) == version {
					paths = append(paths, "path"+t.name)
				}
			}
			if paths != nil {
				fmt.Fprintf(&cases, "case %s:\n%s\n", strings.Join(paths, ", "), k.call(version.name))
				fmt.Fprintf(&declarations, "\n//go:noescape\nfunc %s%s%s\n", k.name, version.name, k.signature)
			}
		}
		body := k.call("Go")
		if cases.Len() > 0 {
			body = fmt.Sprintf("switch active {\n%sdefault:\n%s\n}", &cases, body)
		}
		fmt.Fprintf(&out, "\nfunc %s%s {\n%s\n}\n%s", k.name, k.signature, body, &declarations)
	}
	code, err := format.Source(out.Bytes())
	check(err)
	return code
}

// call returns a statement that passes k's arguments on to one of its versions.
func (k kernel) call(version string) string {
	parameters, results, _ := strings.Cut(k.signature[1:], ")")
	var names []string
	for parameter := range strings.SplitSeq(parameters, ",") {
		names = append(names, strings.Fields(parameter)[0])
	}
	call := k.name + version + "(" + strings.Join(names, ", ") + ")"
	if results != "" {
		return "return " + call
	}
	return call
}
