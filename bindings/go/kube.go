//go:build !occonfig_nocurl

package occonfig

// #cgo pkg-config: occonfig-kube
// #include <occonfig/kube.h>
import "C"

import "time"

// ConnectOptions are for Connect.
type ConnectOptions struct {
	Kubeconfig        string // the path of one file
	Context           string // in place of the kubeconfig's current one
	ServiceAccountDir string // holds a pod's token, ca.crt and namespace
	AsUser            string // to impersonate
	AsGroups          []string
	UserAgent         string
	Timeout           time.Duration // of each request; 30 s by default
	MaxBytes          int           // of a reply or an event; 64 MiB by default
	Interactive       bool          // an exec plugin may use standard input, if that is a terminal

	KubeconfigText string // in place of a file

	// Each replaces what the kubeconfig or the pod says. With a server and a token, no default
	// cluster is looked for.
	Server           string
	TLSServerName    string // that the server's certificate must have, in place of its host
	Token, TokenFile string // one of them
	CA, CAFile       string // one of them: the authorities to trust, as PEM
}

// Connect makes a reader of a live cluster from the first of: options.Kubeconfig, $KUBECONFIG, the
// credentials of the pod that the program runs in, and ~/.kube/config. It sends nothing yet.
func Connect(options *ConnectOptions) (_ *Reader, err error) {
	c := begin()
	defer c.end(&err)
	options = orZero(options)
	return (&Reader{c.openReader(func(reader **C.occonfig_reader) C.occonfig_code {
		return C.occonfig_kube_open(reader, &C.occonfig_kube_options{
			size:                C.sizeof_occonfig_kube_options,
			kubeconfig:          c.optional(options.Kubeconfig),
			context:             c.optional(options.Context),
			service_account_dir: c.optional(options.ServiceAccountDir),
			as_user:             c.optional(options.AsUser),
			as_groups:           c.texts(options.AsGroups),
			user_agent:          c.optional(options.UserAgent),
			timeout_ms:          milliseconds(options.Timeout),
			max_bytes:           size(options.MaxBytes),
			interactive:         C.bool(options.Interactive),
			kubeconfig_text:     c.optional(options.KubeconfigText),
			server:              c.optional(options.Server),
			tls_server_name:     c.optional(options.TLSServerName),
			token:               c.optional(options.Token),
			token_file:          c.optional(options.TokenFile),
			ca:                  c.optional(options.CA),
			ca_file:             c.optional(options.CAFile),
		}, c.error)
	})}).logTo(nil), nil
}
