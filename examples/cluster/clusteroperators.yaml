apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: dns
spec: {}
status:
  versions:
  - {name: operator, version: 4.20.3}
  conditions:
  - {type: Available, status: "True", lastTransitionTime: "2025-09-01T14:30:00Z"}
  - {type: Progressing, status: "False", lastTransitionTime: "2026-01-12T10:00:00Z"}
  - {type: Degraded, status: "False", lastTransitionTime: "2025-09-01T14:30:00Z"}
  - {type: Upgradeable, status: "True", lastTransitionTime: "2025-09-01T14:30:00Z"}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: ingress
spec: {}
status:
  versions:
  - {name: operator, version: 4.20.3}
  conditions:
  - {type: Available, status: "True", lastTransitionTime: "2025-09-01T14:30:00Z"}
  - {type: Progressing, status: "False", lastTransitionTime: "2026-01-12T10:00:00Z"}
  - {type: Degraded, status: "False", lastTransitionTime: "2025-09-01T14:30:00Z"}
  - {type: Upgradeable, status: "True", lastTransitionTime: "2025-09-01T14:30:00Z"}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: machine-api
spec: {}
status:
  versions:
  - {name: operator, version: 4.20.3}
  conditions:
  - {type: Available, status: "True", lastTransitionTime: "2025-09-01T14:30:00Z"}
  - {type: Progressing, status: "False", lastTransitionTime: "2026-01-12T10:00:00Z"}
  - {type: Degraded, status: "False", lastTransitionTime: "2025-09-01T14:30:00Z"}
  - {type: Upgradeable, status: "True", lastTransitionTime: "2025-09-01T14:30:00Z"}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: network
spec: {}
status:
  versions:
  - {name: operator, version: 4.20.3}
  conditions:
  - {type: Available, status: "True", lastTransitionTime: "2025-09-01T14:30:00Z"}
  - {type: Progressing, status: "False", lastTransitionTime: "2026-01-12T10:00:00Z"}
  - {type: Degraded, status: "False", lastTransitionTime: "2025-09-01T14:30:00Z"}
  - {type: Upgradeable, status: "True", lastTransitionTime: "2025-09-01T14:30:00Z"}
