apiVersion: config.openshift.io/v1
kind: Network
metadata:
  name: cluster
spec:
  networkType: OVNKubernetes
  clusterNetwork:
  - {cidr: 10.128.0.0/14, hostPrefix: 23}
  - {cidr: "fd01::/48", hostPrefix: 64}
  serviceNetwork: [172.30.0.0/16, "fd02::/112"]
status:
  networkType: OVNKubernetes
  clusterNetwork:
  - {cidr: 10.128.0.0/14, hostPrefix: 23}
  - {cidr: "fd01::/48", hostPrefix: 64}
  serviceNetwork: [172.30.0.0/16, "fd02::/112"]
  clusterNetworkMTU: 1400
