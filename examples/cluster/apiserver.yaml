apiVersion: config.openshift.io/v1
kind: APIServer
metadata:
  name: cluster
spec:
  audit:
    profile: Default
  tlsSecurityProfile:
    type: Intermediate
    intermediate: {}
