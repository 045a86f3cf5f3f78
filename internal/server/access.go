package server

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// contentPolicy lets a page of ours use its own files and call its own server, and nothing else.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// An access keeps other sites' pages from using the server through a visitor's browser.
type access struct {
	origins, hosts []string
	// anyHost is for a server on a network, whose names it cannot know unless it is told.
	anyHost   bool
	crossSite http.CrossOriginProtection
}

func newAccess(config Config, address net.Addr) *access {
	tcp, isTCP := address.(*net.TCPAddr)
	return &access{origins: config.Origins, hosts: config.Hosts, anyHost: len(config.Hosts) == 0 && isTCP && !tcp.IP.IsLoopback()}
}

// check sets the headers that browsers obey, and refuses a request from a site that is not allowed.
func (a *access) check(header http.Header, r *http.Request) error {
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	if !a.knowsHost(r.Host) {
		return &refusal{http.StatusForbidden, "the server does not answer to this host name; see --allow-host"}
	}
	origin := r.Header.Get("Origin")
	if origin != "" && (containsFold(a.origins, origin) || slices.Contains(a.origins, "*")) {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Headers", "Content-Type")
		header.Set("Access-Control-Expose-Headers", "Retry-After")
		header.Set("Vary", "Origin")
		return nil
	}
	if a.crossSite.Check(r) != nil {
		return &refusal{http.StatusForbidden, "pages of other sites may not call the server; see --allow-origin"}
	}
	return nil
}

// knowsHost stops DNS rebinding, in which a site points its own name at this machine. An address cannot be rebound.
func (a *access) knowsHost(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	_, err := netip.ParseAddr(host)
	return a.anyHost || err == nil || host == "" || strings.EqualFold(host, "localhost") || containsFold(a.hosts, host)
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
