apiVersion: config.openshift.io/v1
kind: FeatureGate
metadata:
  name: cluster
spec: {}
status:
  featureGates:
  - version: 4.20.3
    enabled:
    - name: GatewayAPI
    - name: NewOLM
    disabled:
    - name: MachineAPIMigration
  - version: 4.19.9
    enabled:
    - name: GatewayAPI
    - name: NewOLM
    disabled:
    - name: MachineAPIMigration
