package occonfig

// #include <occonfig/platform.h>
// #include <occonfig/topology.h>
import "C"

import "time"

// Platform is what a cluster runs on.
type Platform struct {
	Type                  string // "OpenStack"; "None" is a platform too
	Field                 string // that says so
	Region                string
	ExternalCloudProvider bool // a cloud controller manager initializes the nodes
}

// PlatformOf reads an Infrastructure's status. It fails with ErrAbsent if that names no platform.
func PlatformOf(infrastructure any) (_ *Platform, err error) {
	c := begin()
	defer c.end(&err)
	var platform *C.occonfig_platform
	c.check(C.occonfig_platform_of(&platform, c.object(infrastructure), c.error))
	defer C.occonfig_platform_free(platform)
	return result[Platform](c, platform.raw), nil
}

// VIPs are a cluster's virtual IPs, the primary first.
type VIPs struct {
	Platform     string
	API, Ingress []string
	UserManaged  bool     // the owner's load balancer holds the addresses
	AddressPairs []string // to allow on a machine's ports
	Warnings     []string // fields that disagree, text that is no address
}

// VIPsOf reads an Infrastructure's status, on any platform and of any age. Having none is no error.
func VIPsOf(infrastructure any) (_ *VIPs, err error) {
	c := begin()
	defer c.end(&err)
	var vips *C.occonfig_vips
	c.check(C.occonfig_vips_of(&vips, c.object(infrastructure), c.error))
	defer C.occonfig_vips_free(vips)
	return result[VIPs](c, vips.raw), nil
}

// Topology is the shape of a cluster, and what follows from it for a controller.
type Topology struct {
	ControlPlane, Infrastructure string
	Lease, Renew, Retry          time.Duration // for leader election
	Replicas                     int           // for a Deployment that should survive a node
}

// TopologyOf takes nil for either object, and then gives the defaults.
func TopologyOf(infrastructure, ingress any) (_ *Topology, err error) {
	c := begin()
	defer c.end(&err)
	var made *C.occonfig_topology
	c.check(C.occonfig_topology_of(&made, c.optionalObject(infrastructure), c.optionalObject(ingress), c.error))
	defer C.occonfig_topology_free(made)

	topology := result[Topology](c, made.raw)
	topology.Lease = time.Duration(made.lease_ms) * time.Millisecond
	topology.Renew = time.Duration(made.renew_ms) * time.Millisecond
	topology.Retry = time.Duration(made.retry_ms) * time.Millisecond
	return topology, nil
}

// IPFamilies are those of a cluster, the primary first.
type IPFamilies int

const (
	IPv4     IPFamilies = C.OCCONFIG_IP_V4
	IPv6     IPFamilies = C.OCCONFIG_IP_V6
	IPv4IPv6 IPFamilies = C.OCCONFIG_IP_V4_V6
	IPv6IPv4 IPFamilies = C.OCCONFIG_IP_V6_V4
)

// IPFamiliesOf goes by a Network's service networks.
func IPFamiliesOf(network any) (_ IPFamilies, err error) {
	c := begin()
	defer c.end(&err)
	var families C.occonfig_ip_families
	c.check(C.occonfig_ip_families_of(&families, c.object(network), c.error))
	return IPFamilies(families), nil
}
