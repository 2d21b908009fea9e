# Read-only access to all of config.openshift.io, for tools such as `occonfig status`:
#
#     oc apply -f config-reader.yaml
#     oc create clusterrolebinding NAME --clusterrole=occonfig-reader --serviceaccount=NAMESPACE:NAME
#
# A controller should have less: `occonfig rbac` prints the least role for its needs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: occonfig-reader
rules:
- apiGroups: [config.openshift.io]
  resources: ["*"]
  verbs: [get, list, watch]
