package occonfig

// The rights that the library's calls need, as <occonfig/needs.h> has them, for slices.Concat. A
// namespace of "" is every namespace.

const managedConfig = "openshift-config-managed"

// NeedsOperatorReport is for ReportOperator on the ClusterOperator with that name.
func NeedsOperatorReport(name string) []Need {
	return []Need{
		{Verbs: "get,create", Resource: "clusteroperators", Name: name},
		{Verbs: "update", Resource: "clusteroperators", Name: name, Subresource: "status"},
	}
}

// NeedsEviction is for a Post of an Eviction.
func NeedsEviction(namespace string) []Need {
	return []Need{{Verbs: "create", Resource: "pods", Subresource: "eviction", Group: CoreGroup, Namespace: namespace}}
}

// NeedsToken is for a Post of a TokenRequest for that service account.
func NeedsToken(namespace, name string) []Need {
	return []Need{{Verbs: "create", Resource: "serviceaccounts", Name: name, Subresource: "token", Group: CoreGroup, Namespace: namespace}}
}

// NeedsTrustedCA is for Reader.TrustedCA with nil.
func NeedsTrustedCA() []Need { return NeedsConfigMap(managedConfig, "trusted-ca-bundle") }

// NeedsCloudConfig is for Reader.CloudConfig with nil.
func NeedsCloudConfig() []Need { return NeedsConfigMap(managedConfig, "kube-cloud-config") }

// NeedsConfigMap is for Reader.TrustedCA and Reader.CloudConfig with an object, which names a
// ConfigMap in openshift-config.
func NeedsConfigMap(namespace, name string) []Need {
	return []Need{{Verbs: "get", Resource: "configmaps", Name: name, Group: CoreGroup, Namespace: namespace}}
}

// NeedsSecret is for Reader.Secret.
func NeedsSecret(namespace, name string) []Need {
	return []Need{{Verbs: "get", Resource: "secrets", Name: name, Group: CoreGroup, Namespace: namespace}}
}

// NeedsFeatureGates is for Reader.FeatureGates.
func NeedsFeatureGates() []Need {
	return []Need{
		{Verbs: "get", Resource: "featuregates", Name: "cluster"},
		{Verbs: "get", Resource: "clusterversions", Name: "version"},
	}
}

// NeedsMirrors is for Reader.Mirrors.
func NeedsMirrors() []Need {
	return []Need{
		{Verbs: "list", Resource: "imagedigestmirrorsets"},
		{Verbs: "list", Resource: "imagetagmirrorsets"},
		{Verbs: "list", Resource: "imagecontentsourcepolicies", Group: "operator.openshift.io"},
		{Verbs: "get", Resource: "images", Name: "cluster"},
		{Verbs: "get", Resource: "clusterversions", Name: "version"},
	}
}
