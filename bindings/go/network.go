package occonfig

// #include <occonfig/proxy.h>
// #include <occonfig/tls.h>
import "C"

import (
	"fmt"
	"slices"
	"strings"
)

// ProxySettings may hold a password. Package fmt hides it; the fields and their JSON do not.
type ProxySettings struct {
	HTTPProxy, HTTPSProxy, NoProxy string
	Environment                    []string // "HTTP_PROXY=...", of those that are set
}

// Format prints the settings as any struct, but with "xxxxx" for each password.
func (p ProxySettings) Format(state fmt.State, verb rune) {
	p.HTTPProxy, p.HTTPSProxy = hidePassword(p.HTTPProxy), hidePassword(p.HTTPSProxy)
	p.Environment = slices.Clone(p.Environment)
	for i, variable := range p.Environment {
		value := strings.IndexByte(variable, '=') + 1
		p.Environment[i] = variable[:value] + hidePassword(variable[value:])
	}
	type fields ProxySettings
	type ProxySettings fields // the same name for %#v, without this method
	fmt.Fprintf(state, fmt.FormatString(state, verb), ProxySettings(p))
}

// hidePassword does without net/url, which refuses a URL with no scheme or an unescaped password.
func hidePassword(url string) string {
	end := strings.LastIndexByte(url, '@')
	if end < 0 {
		return url
	}
	user := 0
	if scheme, rest, _ := strings.Cut(url[:end], ":"); strings.HasPrefix(rest, "//") {
		user = len(scheme) + len("://")
	}
	colon := strings.IndexByte(url[user:end], ':')
	if colon < 0 {
		return url
	}
	return url[:user+colon] + ":xxxxx" + url[end:]
}

func (c *call) proxy(proxy *C.occonfig_proxy) *ProxySettings {
	defer C.occonfig_proxy_free(proxy)
	return result[ProxySettings](c, proxy.raw)
}

// ProxyOf returns the settings in force, which are those of a Proxy's status; none for nil.
func ProxyOf(proxy any) (_ *ProxySettings, err error) {
	c := begin()
	defer c.end(&err)
	var settings *C.occonfig_proxy
	c.check(C.occonfig_proxy_of(&settings, c.optionalObject(proxy), c.error))
	return c.proxy(settings), nil
}

// For returns the proxy that a request for the URL goes through, as net/http would choose it, or ""
// if it goes direct.
func (p ProxySettings) For(url string) (_ string, err error) {
	c := begin()
	defer c.end(&err)
	var through *C.char
	c.check(C.occonfig_proxy_for(&through, pin(c, C.occonfig_proxy{
		http_proxy:  c.optional(p.HTTPProxy),
		https_proxy: c.optional(p.HTTPSProxy),
		no_proxy:    c.optional(p.NoProxy),
	}), c.text(url), c.error))
	return C.GoString(through), nil
}

// ProxyOptions are for ComputeProxy.
type ProxyOptions struct {
	Hypershift       bool // the control plane is hosted
	ProxyInternalAPI bool // the internal API host goes through the proxy too
}

// ComputeProxy returns the settings that the network operator will make of a Proxy's spec.
// clusterConfig is the ConfigMap kube-system/cluster-config-v1.
func ComputeProxy(proxy, infrastructure, network, clusterConfig any, options *ProxyOptions) (_ *ProxySettings, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	var settings *C.occonfig_proxy
	c.check(C.occonfig_proxy_compute(&settings, c.optionalObject(proxy), c.optionalObject(infrastructure),
		c.optionalObject(network), c.optionalObject(clusterConfig), &C.occonfig_proxy_options{
			size:               C.sizeof_occonfig_proxy_options,
			hypershift:         C.bool(options.Hypershift),
			proxy_internal_api: C.bool(options.ProxyInternalAPI),
		}, c.error))
	return c.proxy(settings), nil
}

// TLSSettings are what a cluster asks of its servers.
type TLSSettings struct {
	Profile                  string   // "Old", "Intermediate", "Modern" or "Custom"
	MinVersion               string   // "VersionTLS12"
	MinProtocol              uint16   // for tls.Config's MinVersion
	Ciphers                  []string // by OpenSSL's names, in order of preference
	IANACiphers              []string // by the names of tls.CipherSuites
	CipherList, CipherSuites string   // for OpenSSL: up to TLS 1.2, and of TLS 1.3
	Groups                   []string // those of AllGroups that OpenSSL 3.0 knows
	Strict                   bool     // spec.tlsAdherence binds every component
	AllGroups                []string // for key exchange; none leaves them to you
}

// TLSOptions are for TLSOf and Settings.
type TLSOptions struct {
	Release      string // whose profiles to use; the newest by default
	OnlyIfStrict bool   // ignore the cluster's profile unless it binds every component
}

// TLSOf returns the profile of an APIServer: Intermediate if it has none, or is nil.
func TLSOf(apiServer any, options *TLSOptions) (_ *TLSSettings, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	var tls *C.occonfig_tls
	c.check(C.occonfig_tls_of(&tls, c.optionalObject(apiServer), &C.occonfig_tls_options{
		size:           C.sizeof_occonfig_tls_options,
		release:        c.optional(options.Release),
		only_if_strict: C.bool(options.OnlyIfStrict),
	}, c.error))
	defer C.occonfig_tls_free(tls)
	return result[TLSSettings](c, tls.raw), nil
}
