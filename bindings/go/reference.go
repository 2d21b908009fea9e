package occonfig

// #include <occonfig/reference.h>
import "C"

import (
	"context"
	"unsafe"
)

func (c *call) referenced(read func(**C.char, *C.size_t) C.occonfig_code) []byte {
	var data *C.char
	var length C.size_t
	c.check(read(&data, &length))
	defer C.occonfig_text_free(data)
	return C.GoBytes(unsafe.Pointer(data), C.int(length))
}

// TrustedCA reads the authorities to trust when going through the proxy, as PEM: with nil the
// bundle that OpenShift makes for clients, and with a Proxy only those that its spec names.
func (r *Reader) TrustedCA(ctx context.Context, proxy any) (_ []byte, err error) {
	c := begin()
	defer c.end(&err)
	return c.referenced(func(data **C.char, length *C.size_t) C.occonfig_code {
		return C.occonfig_trusted_ca_read(data, length, c.reader(ctx, r), c.optionalObject(proxy), nil, c.error)
	}), nil
}

// CloudConfig reads the cloud provider's config: with nil the one that OpenShift makes for clients,
// and with an Infrastructure the one that its spec names.
func (r *Reader) CloudConfig(ctx context.Context, infrastructure any) (_ []byte, err error) {
	c := begin()
	defer c.end(&err)
	return c.referenced(func(data **C.char, length *C.size_t) C.occonfig_code {
		return C.occonfig_cloud_config_read(data, length, c.reader(ctx, r), c.optionalObject(infrastructure), nil, c.error)
	}), nil
}

// Secret reads one key of a Secret, decoded. A namespace of "" is the reader's.
func (r *Reader) Secret(ctx context.Context, namespace, name, key string) (_ []byte, err error) {
	c := begin()
	defer c.end(&err)
	return c.referenced(func(data **C.char, length *C.size_t) C.occonfig_code {
		return C.occonfig_secret_read(data, length, c.reader(ctx, r), c.optional(namespace), c.text(name), c.text(key), nil, c.error)
	}), nil
}
