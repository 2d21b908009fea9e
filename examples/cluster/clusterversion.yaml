apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  name: version
spec:
  clusterID: 6f1c2a3e-8d4b-4c5a-9e7f-0a1b2c3d4e5f
  channel: stable-4.20
status:
  observedGeneration: 1
  versionHash: demo
  desired:
    version: 4.20.3
    image: registry.example.com/release@sha256:b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2
  history:
  - state: Completed
    version: 4.20.3
    image: registry.example.com/release@sha256:b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2
    verified: true
    startedTime: "2026-01-12T09:00:00Z"
    completionTime: "2026-01-12T10:05:00Z"
  - state: Completed
    version: 4.19.9
    image: registry.example.com/release@sha256:a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1
    verified: false
    startedTime: "2025-09-01T14:00:00Z"
    completionTime: "2025-09-01T14:40:00Z"
  availableUpdates:
  - version: 4.20.4
    image: registry.example.com/release@sha256:c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3c3
  capabilities:
    enabledCapabilities: [Console, Ingress, MachineAPI]
    knownCapabilities: [Build, Console, Ingress, MachineAPI]
  conditions:
  - type: Available
    status: "True"
    message: Running 4.20.3
    lastTransitionTime: "2025-09-01T14:40:00Z"
  - type: Failing
    status: "False"
    lastTransitionTime: "2025-09-01T14:40:00Z"
  - type: Progressing
    status: "False"
    message: The cluster is at 4.20.3
    lastTransitionTime: "2026-01-12T10:05:00Z"
  - type: RetrievedUpdates
    status: "True"
    lastTransitionTime: "2025-09-01T14:00:00Z"
