# A dual-stack cluster on OpenStack. All its addresses and names are reserved for documentation.
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec:
  cloudConfig:
    name: cloud-provider-config
    key: config
  platformSpec:
    type: OpenStack
    openstack:
      apiServerInternalIPs: [192.0.2.5, "2001:db8::5"]
      ingressIPs: [192.0.2.7, "2001:db8::7"]
      machineNetworks: [192.0.2.0/24, "2001:db8::/64"]
status:
  infrastructureName: demo-x7k2p
  apiServerURL: https://api.demo.example.com:6443
  apiServerInternalURI: https://api-int.demo.example.com:6443
  controlPlaneTopology: HighlyAvailable
  infrastructureTopology: HighlyAvailable
  cpuPartitioning: None
  platform: OpenStack
  platformStatus:
    type: OpenStack
    openstack:
      apiServerInternalIP: 192.0.2.5
      apiServerInternalIPs: [192.0.2.5, "2001:db8::5"]
      ingressIP: 192.0.2.7
      ingressIPs: [192.0.2.7, "2001:db8::7"]
      machineNetworks: [192.0.2.0/24, "2001:db8::/64"]
      loadBalancer:
        type: OpenShiftManagedDefault
